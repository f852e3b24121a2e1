-- name: exhibit
SELECT content FROM exhibits WHERE owner_id = :owner_id AND key = :key;

-- name: run
SELECT id, owner_id, status, result FROM tasks
WHERE kind = 'grade' AND id LIKE :pattern
  AND (owner_id = :owner_id OR id IN (SELECT run_id FROM run_shares WHERE owner_id = :owner_id))
LIMIT 2;

-- name: latest_run
SELECT id FROM tasks WHERE owner_id = :owner_id AND kind = 'grade' ORDER BY submitted_at DESC LIMIT 1;

-- name: results
SELECT COALESCE(reviewed, result) AS result FROM graded_submissions
WHERE owner_id = :owner_id AND run_id = :run_id;

-- name: one_result
SELECT COALESCE(reviewed, result) AS result FROM graded_submissions
WHERE owner_id = :owner_id AND run_id = :run_id AND submission_id = :only;
