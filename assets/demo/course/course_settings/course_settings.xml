<?xml version="1.0" encoding="UTF-8"?>
<course identifier="data110" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>Data, Code and Society (sample course)</title>
  <course_code>DATA 110</course_code>
</course>
