-- name: list
SELECT course_id, assignment_id, destination, copy_number, place, outcome FROM workspaces
WHERE owner_id = :owner_id AND outcome IS NOT NULL
ORDER BY course_id, assignment_id, destination, copy_number;
