<?xml version="1.0" encoding="UTF-8"?>
<assignment identifier="lab3" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>Lab 3: Counting Words</title>
  <due_at>{{in_3_days}}</due_at>
  <workflow_state>published</workflow_state>
  <points_possible>20</points_possible>
  <submission_types>online_upload</submission_types>
  <allowed_extensions>py</allowed_extensions>
  <position>1</position>
  <rubric_identifierref>rubric-lab3</rubric_identifierref>
</assignment>
