# Builds the app for each system, installs it as a user would, tries it, and removes it again.
name: App

on:
  workflow_dispatch:
  push:
    tags: ["v*"]
  pull_request:
    paths: [".ci/app/**", ".github/workflows/app.yml", "pyproject.toml"]

permissions:
  contents: read

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Install the libraries to bundle, and the tools to try the app with
        if: runner.os == 'Linux'
        run: |
          libraries=$(python -c 'from steward.gui.startup import SYSTEM_PACKAGES; print(*SYSTEM_PACKAGES, sep="\n")')
          sudo apt-get update -qq
          xargs sudo apt-get install -y -qq bubblewrap xvfb xdotool fonts-dejavu-core libwayland-client0 \
            libwayland-cursor0 libwayland-egl1 desktop-file-utils shared-mime-info <<<"$libraries"
          # bubblewrap hides the runner's Pythons in a user namespace, which Ubuntu restricts.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress

      - name: Build
        run: python .ci/app/make_app.py

      - name: Install, try and remove on Linux
        if: runner.os == 'Linux'
        run: |
          tar -xzf dist/Steward-*.tar.gz -C "$RUNNER_TEMP"
          export XDG_DATA_HOME="$RUNNER_TEMP/Zoë apps"
          "$RUNNER_TEMP/Steward/install.sh"
          grep -F '*.steward' "$XDG_DATA_HOME/mime/globs2"
          build/app/venv/bin/python .ci/app/smoke_test.py "$XDG_DATA_HOME/steward-app"
          "$XDG_DATA_HOME/steward-app/install.sh" --remove
          test ! -e "$XDG_DATA_HOME/steward-app"
      - name: Install, try and remove on macOS
        if: runner.os == 'macOS'
        run: |
          app="$RUNNER_TEMP/Zoë apps/Steward.app"
          hdiutil attach dist/Steward-*.dmg -mountpoint "$RUNNER_TEMP/volume" -nobrowse
          ditto "$RUNNER_TEMP/volume/Steward.app" "$app"
          hdiutil detach "$RUNNER_TEMP/volume"
          codesign --verify --deep --strict "$app"
          build/app/venv/bin/python .ci/app/smoke_test.py "$app/Contents/MacOS"
          rm -r "$app"
      - name: Install, try and remove on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $app = "$env:LOCALAPPDATA\Programs\Steward"
          Start-Process -Wait (Get-Item dist\Steward-*-setup.exe).FullName /S
          if (-not (Test-Path HKCU:\Software\Classes\.steward)) { throw "Workspaces are not associated" }
          build\app\venv\Scripts\python.exe .ci\app\smoke_test.py $app
          if ($LASTEXITCODE) { throw "The smoke test failed" }
          Set-Content "$app\kept.steward" "A workspace that someone saved beside the program"
          Start-Process -Wait "$app\uninstall.exe" /S
          if ((Get-ChildItem $app -Name) -ne "kept.steward") { throw "The program was not removed" }
          if (-not (Test-Path "$app\kept.steward")) { throw "A workspace was removed" }
          if (Test-Path HKCU:\Software\Classes\.steward) { throw "Workspaces are still associated" }

      - uses: actions/upload-artifact@v5
        with:
          name: steward-${{ matrix.system }}
          path: dist/Steward-*
          if-no-files-found: error
