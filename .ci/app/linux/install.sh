#!/bin/sh
# Installs Steward for this user: the app, its menu entry, its file types and the `steward` command.
# With --remove, takes them away again. Workspaces, backups and preferences are never touched.
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
data=${XDG_DATA_HOME:-$HOME/.local/share}
app=$data/steward-app
command=$HOME/.local/bin/steward
entry=$data/applications/steward.desktop
types=$data/mime/packages/steward.xml
icon=$data/icons/hicolor/256x256/apps/steward.png
parts="_internal desktop licences install.sh steward steward-app"

remove_app() {
    for part in $parts; do rm -rf "${app:?}/$part"; done
}

# A desktop that lacks one of these tools does not use the index that it makes.
tell_the_desktop() {
    update-mime-database "$data/mime" >/dev/null 2>&1 || true
    update-desktop-database "$data/applications" >/dev/null 2>&1 || true
}

case "$*" in
"" | --remove) ;;
*) echo "Usage: install.sh [--remove]" >&2; exit 2 ;;
esac

for process in /proc/[0-9]*/exe; do
    # shellcheck disable=SC3013
    if [ "$process" -ef "$app/steward-app" ] || [ "$process" -ef "$app/steward" ]; then
        echo "Steward is running. Close it, then try again." >&2
        exit 1
    fi
done

if [ "$*" = --remove ]; then
    [ "$(readlink "$command")" != "$app/steward" ] || rm "$command"
    rm -f "$entry" "$types" "$icon"
    remove_app
    rmdir "$app" 2>/dev/null || true
    tell_the_desktop
    echo "Steward was removed. Your workspaces and backups are where they were."
    exit
fi

mkdir -p "$app" "${command%/*}" "${entry%/*}" "${types%/*}" "${icon%/*}"
if [ "$here" != "$(cd "$app" && pwd -P)" ]; then
    for part in $parts; do
        [ -e "$here/$part" ] || { echo "$part is missing beside install.sh. Unpack the whole archive again." >&2; exit 1; }
    done
    remove_app
    for part in $parts; do cp -RP "$here/$part" "$app/"; done
fi
cp "$app/desktop/steward.xml" "$types"
cp "$app/desktop/steward.png" "$icon"
# A desktop entry escapes its command twice: as a quoted argument, and as a value.
quoted=$(printf %s "$app/steward-app" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{ grep -v '^Exec=' "$app/desktop/steward.desktop"; printf 'Exec="%s" %%F\n' "$quoted"; } >"$entry"
if [ -e "$command" ] && [ "$(readlink "$command")" != "$app/steward" ]; then
    echo "$command is another program, and was left alone. This one's command line is $app/steward"
else
    ln -sf "$app/steward" "$command"
fi
tell_the_desktop
echo "Steward is installed. Start it from your applications menu."
