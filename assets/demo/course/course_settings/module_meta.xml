<?xml version="1.0" encoding="UTF-8"?>
<modules xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <module identifier="module1">
    <title>Text as data</title>
    <position>1</position>
    <items>
      <item identifier="item-counting-with-dictionaries">
        <content_type>WikiPage</content_type>
        <title>Counting with dictionaries</title>
        <identifierref>counting-with-dictionaries</identifierref>
      </item>
      <item identifier="item-lab3">
        <content_type>Assignment</content_type>
        <title>Lab 3: Counting Words</title>
        <identifierref>lab3</identifierref>
      </item>
    </items>
  </module>
  <module identifier="module2">
    <title>Tables and what they leave out</title>
    <position>2</position>
    <items>
      <item identifier="item-feedback-loops">
        <content_type>WikiPage</content_type>
        <title>Feedback loops in rankings</title>
        <identifierref>feedback-loops</identifierref>
      </item>
      <item identifier="item-grouping-and-summarising">
        <content_type>WikiPage</content_type>
        <title>Grouping and summarising a table</title>
        <identifierref>grouping-and-summarising</identifierref>
      </item>
      <item identifier="item-pset2">
        <content_type>Assignment</content_type>
        <title>Problem Set 2: Bike Share Trips</title>
        <identifierref>pset2</identifierref>
      </item>
      <item identifier="item-essay2">
        <content_type>Assignment</content_type>
        <title>Essay 2: What a Ranking Leaves Out</title>
        <identifierref>essay2</identifierref>
      </item>
    </items>
  </module>
  <module identifier="module3">
    <title>Data structures</title>
    <position>3</position>
    <items>
      <item identifier="item-queues">
        <content_type>WikiPage</content_type>
        <title>Queues, first in and first out</title>
        <identifierref>queues</identifierref>
      </item>
      <item identifier="item-project1">
        <content_type>Assignment</content_type>
        <title>Project 1: The Library Hold Queue</title>
        <identifierref>project1</identifierref>
      </item>
    </items>
  </module>
</modules>
