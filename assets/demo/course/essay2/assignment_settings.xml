<?xml version="1.0" encoding="UTF-8"?>
<assignment identifier="essay2" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>Essay 2: What a Ranking Leaves Out</title>
  <due_at>{{in_12_days}}</due_at>
  <workflow_state>published</workflow_state>
  <points_possible>50</points_possible>
  <submission_types>online_upload,online_text_entry</submission_types>
  <allowed_extensions>pdf,docx</allowed_extensions>
  <position>4</position>
  <rubric_identifierref>rubric-essay2</rubric_identifierref>
</assignment>
