; Installs Steward for the current user, with no administrator's rights. make_app.py gives APP, ICON, OUTPUT and VERSION.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "Steward"
OutFile "${OUTPUT}"
; Not $LOCALAPPDATA\Steward, where Steward keeps the sample workspace.
InstallDir "$LOCALAPPDATA\Programs\Steward"

!include LogicLib.nsh
!include MUI2.nsh
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Steward"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs Steward ${VERSION} for you alone. Your workspaces are not changed."
!define MUI_FINISHPAGE_RUN "$INSTDIR\steward-app.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your workspaces and backups stay where they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Steward is running. Close it, then choose Retry." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only what an installer put there, by name: someone may have saved a workspace beside it.
!macro RemoveProgram
  !insertmacro WaitUntilClosed steward-app.exe
  !insertmacro WaitUntilClosed steward.exe
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\steward.exe"
  Delete "$INSTDIR\steward-app.exe"
  Delete "$INSTDIR\uninstall.exe"
!macroend

!macro Associate extension type description
  WriteRegStr HKCU "Software\Classes\${extension}" "" "${type}"
  WriteRegStr HKCU "Software\Classes\${type}" "" "${description}"
  WriteRegStr HKCU "Software\Classes\${type}\DefaultIcon" "" "$INSTDIR\steward-app.exe,0"
  WriteRegStr HKCU "Software\Classes\${type}\shell\open\command" "" '"$INSTDIR\steward-app.exe" "%1"'
!macroend

!macro Dissociate extension type
  ReadRegStr $0 HKCU "Software\Classes\${extension}" ""
  ${If} $0 == "${type}"
    DeleteRegKey HKCU "Software\Classes\${extension}"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${type}"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; A shortcut starts in this folder, and so do its file dialogs.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Steward.lnk" "$INSTDIR\steward-app.exe"
  CreateShortcut "$SMPROGRAMS\Steward command line.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'
  !insertmacro Associate .steward Steward.Workspace "Steward workspace"
  !insertmacro Associate .steward-backup Steward.Backup "Steward backup"
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Steward"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\steward-app.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Steward.lnk"
  Delete "$SMPROGRAMS\Steward command line.lnk"
  !insertmacro Dissociate .steward Steward.Workspace
  !insertmacro Dissociate .steward-backup Steward.Backup
  !insertmacro AnnounceFileTypes
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
