<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>invalid.attnlab.attnlab</id>
  <name>Attention Lab</name>
  <summary>Teach neural attention one step at a time</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Attention Lab steps through a decoder one key press at a time: score, normalize, weigh, sum, predict. Change any
      number or the score function, and everything follows at once. Select any number to see its arithmetic.
    </p>
    <p>
      It comes with lessons, worked examples and small English-to-French translators, exports figures for slides, and
      needs no network.
    </p>
  </description>
  <launchable type="desktop-id">attnlab.desktop</launchable>
  <provides>
    <binary>attnlab</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
