-- name: find
SELECT id, status, request, result, state, progress, error_code, error, submitted_at, started_at,
  ended_at, runs_on
FROM tasks WHERE owner_id = :owner_id AND kind = :kind AND id = :task_id;

-- name: list
SELECT id, status, request, result, state, progress, error_code, error, submitted_at, started_at,
  ended_at, runs_on
FROM tasks WHERE owner_id = :owner_id AND kind = :kind ORDER BY submitted_at DESC LIMIT :most;

-- name: attempts
SELECT step_id, status, result, error, started_at, ended_at FROM task_steps
WHERE owner_id = :owner_id AND task_id = :task_id ORDER BY attempt;

-- name: count_by_status
SELECT status, COUNT(*) AS total FROM tasks WHERE kind IS NOT NULL GROUP BY status;
