<?xml version="1.0" encoding="UTF-8"?>
<rubrics xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <rubric identifier="rubric-lab3">
    <criteria>
      <criterion>
        <criterion_id>_1</criterion_id>
        <points>14</points>
        <description>Correctness</description>
        <long_description>Each function gives the results in the table, for empty input too.</long_description>
        <ratings>
          <rating><description>All correct</description><points>14</points></rating>
          <rating><description>One function fails</description><points>9</points></rating>
          <rating><description>Several fail</description><points>3</points></rating>
        </ratings>
      </criterion>
      <criterion>
        <criterion_id>_2</criterion_id>
        <points>6</points>
        <description>Readability</description>
        <long_description>Names say what they hold, and each function has a docstring.</long_description>
        <ratings>
          <rating><description>Clear throughout</description><points>6</points></rating>
          <rating><description>Mostly clear</description><points>4</points></rating>
          <rating><description>Hard to follow</description><points>1</points></rating>
        </ratings>
      </criterion>
    </criteria>
  </rubric>
  <rubric identifier="rubric-essay2">
    <criteria>
      <criterion>
        <criterion_id>_1</criterion_id>
        <points>15</points>
        <description>Thesis</description>
        <long_description>The first page makes a claim that a reasonable reader could dispute.</long_description>
        <ratings>
          <rating><description>Specific and arguable</description><points>15</points></rating>
          <rating><description>Present but broad</description><points>10</points></rating>
          <rating><description>Missing</description><points>0</points></rating>
        </ratings>
      </criterion>
      <criterion>
        <criterion_id>_2</criterion_id>
        <points>20</points>
        <description>Evidence</description>
        <long_description>Claims rest on the published method and on the readings.</long_description>
        <ratings>
          <rating><description>Well supported</description><points>20</points></rating>
          <rating><description>Partly supported</description><points>13</points></rating>
          <rating><description>Asserted</description><points>5</points></rating>
        </ratings>
      </criterion>
      <criterion>
        <criterion_id>_3</criterion_id>
        <points>10</points>
        <description>Counterargument</description>
        <ratings>
          <rating><description>Stated fairly and answered</description><points>10</points></rating>
          <rating><description>Mentioned</description><points>5</points></rating>
          <rating><description>Absent</description><points>0</points></rating>
        </ratings>
      </criterion>
      <criterion>
        <criterion_id>_4</criterion_id>
        <points>5</points>
        <description>Prose and citations</description>
        <ratings>
          <rating><description>Clean</description><points>5</points></rating>
          <rating><description>Distracting errors</description><points>2</points></rating>
        </ratings>
      </criterion>
    </criteria>
  </rubric>
</rubrics>
