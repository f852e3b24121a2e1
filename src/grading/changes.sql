-- name: log
SELECT submission_id, change FROM staff_changes
WHERE owner_id = :owner_id AND scope = :scope AND (submission_id = :only OR :only = '')
ORDER BY version;

-- name: add
INSERT INTO staff_changes (owner_id, scope, submission_id, version, change)
VALUES (:owner_id, :scope, :submission_id, :version, :change)
ON CONFLICT DO NOTHING RETURNING version;
