<?xml version="1.0" encoding="UTF-8"?>
<assignment identifier="project1" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>Project 1: The Library Hold Queue</title>
  <due_at>{{in_21_days}}</due_at>
  <workflow_state>published</workflow_state>
  <points_possible>100</points_possible>
  <submission_types>online_url,online_upload</submission_types>
  <allowed_extensions>zip</allowed_extensions>
  <position>3</position>
</assignment>
