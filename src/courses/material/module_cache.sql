-- name: last_reading
SELECT outline, warnings, {{now_ms}} - read_at AS age_ms FROM module_readings
WHERE owner_id = :owner_id AND course_id = :course_id;

-- name: note_reading
INSERT INTO module_readings (owner_id, course_id, outline, warnings, read_at)
VALUES (:owner_id, :course_id, :outline, :warnings, {{now_ms}})
ON CONFLICT (owner_id, course_id) DO UPDATE
SET outline = excluded.outline, warnings = excluded.warnings, read_at = excluded.read_at;

-- name: forget_reading
DELETE FROM module_readings WHERE owner_id = :owner_id AND course_id = :course_id;
