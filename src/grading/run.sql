-- name: find
SELECT result FROM graded_submissions
WHERE owner_id = :owner_id AND digest = :digest AND (run_id = :run_id OR :any_run = 1)
ORDER BY graded_at DESC LIMIT 1;

-- name: save
INSERT INTO graded_submissions (run_id, owner_id, submission_id, digest, result, graded_at)
VALUES (:run_id, :owner_id, :submission_id, :digest, :result, {{now_ms}})
ON CONFLICT (run_id, submission_id)
DO UPDATE SET digest = excluded.digest, result = excluded.result, graded_at = excluded.graded_at;
