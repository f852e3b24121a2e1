-- name: latest
SELECT copy_number, place, outcome FROM workspaces
WHERE owner_id = :owner_id AND course_id = :course_id AND assignment_id = :assignment_id
  AND destination = :destination
ORDER BY copy_number DESC LIMIT 1;

-- name: save
INSERT INTO workspaces (owner_id, course_id, assignment_id, destination, copy_number, place, outcome)
VALUES (:owner_id, :course_id, :assignment_id, :destination, :copy_number, :place, :outcome)
ON CONFLICT (owner_id, course_id, assignment_id, destination, copy_number)
DO UPDATE SET place = excluded.place, outcome = excluded.outcome;
