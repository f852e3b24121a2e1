{{^is_starter}}
name: Tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "21"
      - run: javac -encoding UTF-8 -d out -sourcepath . {{^has_course_tests}}*.java {{/has_course_tests}}tests/MainTest.java
      - run: java -cp out MainTest
{{/is_starter}}
