-- name: find
SELECT result FROM graded_submissions
WHERE owner_id = :owner_id AND digest = :digest AND (run_id = :run_id OR :any_run = 1)
ORDER BY graded_at DESC LIMIT 1;

-- name: save
INSERT INTO graded_submissions (run_id, owner_id, submission_id, digest, result, graded_at)
VALUES (:run_id, :owner_id, :submission_id, :digest, :result, {{now_ms}})
ON CONFLICT (run_id, submission_id)
DO UPDATE SET digest = excluded.digest, result = excluded.result, reviewed = NULL,
  graded_at = excluded.graded_at;

-- name: save_reviewed
UPDATE graded_submissions SET reviewed = :result
WHERE owner_id = :owner_id AND run_id = :run_id AND submission_id = :submission_id;

-- name: ids
SELECT submission_id FROM graded_submissions WHERE owner_id = :owner_id AND run_id = :run_id;

-- name: drop
DELETE FROM graded_submissions
WHERE owner_id = :owner_id AND run_id = :run_id AND submission_id = :submission_id;

-- name: save_exhibit
INSERT INTO exhibits (owner_id, key, content) VALUES (:owner_id, :key, :content)
ON CONFLICT (owner_id, key) DO UPDATE SET content = excluded.content
WHERE exhibits.content <> excluded.content;
