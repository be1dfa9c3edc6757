<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-steward-workspace">
    <comment>Steward workspace</comment>
    <icon name="steward"/>
    <glob pattern="*.steward"/>
  </mime-type>
  <mime-type type="application/x-steward-backup">
    <comment>Steward backup</comment>
    <icon name="steward"/>
    <glob pattern="*.steward-backup"/>
  </mime-type>
</mime-info>
