-- name: runs_beside
SELECT id FROM runs WHERE owner_id = :owner_id
  AND assignment_id = (SELECT assignment_id FROM runs WHERE id = :run_id)
ORDER BY id;

-- name: holder
SELECT process FROM tasks
JOIN leases ON leases.owner_id = tasks.owner_id AND leases.subject = tasks.subject
WHERE tasks.owner_id = :owner_id AND id = :run_id AND status = 'running'
  AND expires_at >= {{now_ms}};

-- name: assignment_of
SELECT assignment_id FROM runs WHERE owner_id = :owner_id AND id = :run_id;

-- name: any_run
SELECT id FROM runs WHERE owner_id = :owner_id AND assignment_id = :assignment_id LIMIT 1;

-- name: assignments
SELECT id FROM assignments WHERE owner_id = :owner_id;

-- name: lists_of_files
SELECT manifest AS list FROM attempts WHERE owner_id = :owner_id AND assignment_id = :assignment_id
UNION ALL
SELECT similar_files FROM runs
WHERE owner_id = :owner_id AND assignment_id = :assignment_id AND similar_files IS NOT NULL;

-- name: remove_replies
DELETE FROM model_replies WHERE owner_id = :owner_id AND (assignment_id = :assignment_id
  -- A reply from before they named their assignment may be about any that a model has reviewed.
  OR (assignment_id IS NULL AND EXISTS (
    SELECT 1 FROM runs JOIN proposals ON run_id = runs.id WHERE runs.assignment_id = :assignment_id)));

-- name: remove_assignment
DELETE FROM assignments WHERE owner_id = :owner_id AND id = :assignment_id;

-- name: remove_lease
DELETE FROM leases WHERE owner_id = :owner_id
  AND subject IN (SELECT subject FROM tasks WHERE id = :run_id AND status = 'running');

-- name: remove_task
DELETE FROM tasks WHERE owner_id = :owner_id AND id = :run_id;
