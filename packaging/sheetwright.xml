<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sheetwright-sheet">
    <comment>Sheetwright character</comment>
    <sub-class-of type="application/zip"/>
    <icon name="sheetwright"/>
    <glob pattern="*.sheet"/>
  </mime-type>
  <mime-type type="application/x-sheetwright-pack">
    <comment>Sheetwright template</comment>
    <sub-class-of type="application/zip"/>
    <icon name="sheetwright"/>
    <glob pattern="*.sheetpack"/>
  </mime-type>
</mime-info>
