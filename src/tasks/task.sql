-- name: resume
UPDATE tasks SET status = 'running', error = NULL, ended_at = NULL
WHERE owner_id = :owner_id AND subject = :subject AND request = :request AND status <> 'completed'
RETURNING id;

-- name: add
INSERT INTO tasks (id, owner_id, subject, status, request, submitted_at)
VALUES (:task_id, :owner_id, :subject, 'running', :request, {{now_ms}})
RETURNING id;

-- name: end
UPDATE tasks SET status = :status, result = :result, error = :error, ended_at = {{now_ms}}
WHERE owner_id = :owner_id AND id = :task_id;

-- name: last_attempt
SELECT attempt, status, result FROM task_steps
WHERE owner_id = :owner_id AND task_id = :task_id AND step_id = :step_id
ORDER BY attempt DESC LIMIT 1;

-- name: fail_cut_off_steps
UPDATE task_steps SET status = 'failed', error = 'Interrupted', ended_at = {{now_ms}}
WHERE owner_id = :owner_id AND task_id = :task_id AND status = 'running';

-- name: start_attempt
INSERT INTO task_steps (task_id, owner_id, step_id, attempt, status, started_at)
VALUES (:task_id, :owner_id, :step_id, :attempt, 'running', {{now_ms}});

-- name: end_attempt
UPDATE task_steps SET status = :status, result = :result, error = :error, ended_at = {{now_ms}}
WHERE owner_id = :owner_id AND task_id = :task_id AND step_id = :step_id AND attempt = :attempt;
