-- name: find
SELECT work, contents, manifest FROM attempts
WHERE owner_id = :owner_id AND assignment_id = :assignment_id AND student_id = :student_id
  AND source = :source;

-- name: add
INSERT INTO attempts
  (assignment_id, owner_id, student_id, source, work, contents, status, received_at, manifest)
VALUES
  (:assignment_id, :owner_id, :student_id, :source, :work, :contents, 'queued', {{now_ms}}, :manifest)
ON CONFLICT DO NOTHING;

-- name: students
SELECT student_id FROM attempts WHERE owner_id = :owner_id AND assignment_id = :assignment_id
UNION
SELECT student_id FROM runs JOIN results ON run_id = runs.id
WHERE runs.owner_id = :owner_id AND assignment_id = :assignment_id AND source IS NULL;
