import { NativeSelect } from "@mantine/core";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { assignmentsQuery, coursesQuery } from "../api/queries";
import type { Id } from "../api/types";
import { Columns } from "./Layout";
import { useChoices } from "./useChoices";

function options(query: UseQueryResult, items?: { id: Id; name: string }[]) {
  const first = query.isLoading ? "Loading…" : items?.length === 0 ? "There is none" : "Choose…";
  const rest = (items ?? []).map(({ id, name }) => ({ value: String(id), label: name }));
  return [{ value: "", label: first }, ...rest];
}

/** Sets the choices `course` and `assignment`. */
export function AssignmentPicker() {
  const [{ course = "", assignment = "" }, choose] = useChoices();
  const courses = useQuery(coursesQuery);
  const assignments = useQuery({ ...assignmentsQuery(course), enabled: course !== "" });
  return (
    <Columns>
      <NativeSelect
        label="Course"
        data={options(courses, courses.data?.courses)}
        error={courses.error?.message}
        value={course}
        onChange={(event) => choose({ course: event.target.value, assignment: undefined })}
      />
      <NativeSelect
        label="Assignment"
        disabled={!course}
        data={options(assignments, assignments.data?.assignments)}
        error={assignments.error?.message}
        value={assignment}
        onChange={(event) => choose({ assignment: event.target.value })}
      />
    </Columns>
  );
}
