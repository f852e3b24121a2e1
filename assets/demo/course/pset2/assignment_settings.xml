<?xml version="1.0" encoding="UTF-8"?>
<assignment identifier="pset2" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>Problem Set 2: Bike Share Trips</title>
  <due_at>{{in_8_days}}</due_at>
  <workflow_state>published</workflow_state>
  <points_possible>30</points_possible>
  <submission_types>online_upload</submission_types>
  <allowed_extensions>r</allowed_extensions>
  <position>2</position>
</assignment>
