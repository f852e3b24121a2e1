-- name: log
SELECT submission_id, change FROM staff_changes
WHERE owner_id = :owner_id AND scope = :scope ORDER BY version;

-- name: log_of_one
SELECT submission_id, change FROM staff_changes
WHERE owner_id = :owner_id AND scope = :scope AND submission_id = :only ORDER BY version;

-- name: with_typed_comments
SELECT change FROM staff_changes
WHERE owner_id = :owner_id AND scope = :scope
  AND change NOT LIKE '%"comment":null%' AND change NOT LIKE '%"is_models":true%';

-- name: add
INSERT INTO staff_changes (owner_id, scope, submission_id, version, change)
VALUES (:owner_id, :scope, :submission_id, :version, :change)
ON CONFLICT DO NOTHING RETURNING version;
