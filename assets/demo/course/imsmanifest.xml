<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="data110" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
  <resources>
    <resource identifier="lab3" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="lab3/brief.html">
      <file href="lab3/brief.html"/>
      <file href="lab3/assignment_settings.xml"/>
    </resource>
    <resource identifier="pset2" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="pset2/brief.html">
      <file href="pset2/brief.html"/>
      <file href="pset2/assignment_settings.xml"/>
    </resource>
    <resource identifier="project1" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="project1/brief.html">
      <file href="project1/brief.html"/>
      <file href="project1/assignment_settings.xml"/>
    </resource>
    <resource identifier="essay2" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="essay2/brief.html">
      <file href="essay2/brief.html"/>
      <file href="essay2/assignment_settings.xml"/>
    </resource>
  </resources>
</manifest>
