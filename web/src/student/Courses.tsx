import { useQuery } from "@tanstack/react-query";

import { coursesQuery } from "../api/queries";
import { Page, Row, Rows } from "../common/Layout";
import { Empty, Loaded } from "../common/States";

export default function Courses() {
  return (
    <Page title="Courses" lead="Open one to search its material" width="narrow">
      <Loaded query={useQuery(coursesQuery)}>
        {({ courses }) =>
          courses.length === 0 ? (
            <Empty title="You have no active course">
              Courses appear once they are published in Canvas.
            </Empty>
          ) : (
            <Rows>
              {courses.map(({ id, name, course_code }) => (
                <Row key={id} to={`/courses/${id}`} title={name} detail={course_code} />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Page>
  );
}
