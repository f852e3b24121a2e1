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
    <resource identifier="counting-with-dictionaries" type="webcontent" href="wiki_content/counting-with-dictionaries.html"/>
    <resource identifier="grouping-and-summarising" type="webcontent" href="wiki_content/grouping-and-summarising.html"/>
    <resource identifier="feedback-loops" type="webcontent" href="wiki_content/feedback-loops.html"/>
    <resource identifier="queues" type="webcontent" href="wiki_content/queues.html"/>
  </resources>
</manifest>
