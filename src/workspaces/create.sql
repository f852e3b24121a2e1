-- name: latest
SELECT copy_number, place, outcome, task_id FROM workspaces
WHERE owner_id = :owner_id AND course_id = :course_id AND assignment_id = :assignment_id
  AND destination = :destination
ORDER BY CASE WHEN task_id = :task_id THEN 0 ELSE 1 END, copy_number DESC LIMIT 1;

-- name: save
INSERT INTO workspaces
  (owner_id, course_id, assignment_id, destination, copy_number, place, outcome, task_id)
VALUES (:owner_id, :course_id, :assignment_id, :destination, :copy_number, :place, :outcome, :task_id)
ON CONFLICT (owner_id, course_id, assignment_id, destination, copy_number)
DO UPDATE SET place = excluded.place, outcome = excluded.outcome,
  task_id = COALESCE(excluded.task_id, workspaces.task_id);
