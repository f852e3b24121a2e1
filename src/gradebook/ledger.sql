-- name: find
SELECT report, digest FROM results
WHERE owner_id = :owner_id AND student_id = :student_id AND work = :work
  AND conditions = :conditions AND (run_id = :run_id OR :any_run = 1)
ORDER BY digest = :digest DESC, tested_at DESC LIMIT 1;

-- name: add_result
INSERT INTO results (run_id, owner_id, student_id, source, work, contents, conditions, digest,
                     tested_at, attempt, report)
VALUES (:run_id, :owner_id, :student_id, :source, :work, :contents, :conditions, :digest,
        {{now_ms}}, :attempt, :report)
ON CONFLICT (run_id, student_id) DO UPDATE
SET source = excluded.source, work = excluded.work, contents = excluded.contents,
  conditions = excluded.conditions, digest = excluded.digest, tested_at = excluded.tested_at,
  attempt = excluded.attempt, report = excluded.report;

-- name: drop_proposals
DELETE FROM proposals WHERE owner_id = :owner_id AND run_id = :run_id;

-- name: add_proposal
INSERT INTO proposals (run_id, owner_id, student_id, proposal)
VALUES (:run_id, :owner_id, :student_id, :proposal);

-- name: find_similarity
SELECT similarity, similar_files FROM runs
WHERE owner_id = :owner_id AND assignment_id = :assignment_id AND similarity_key = :key
  AND :any_run = 1
LIMIT 1;

-- name: add_similarity
UPDATE runs SET similarity_key = :key, similarity = :similarity, similar_files = :files
WHERE owner_id = :owner_id AND id = :run_id;

-- name: students
SELECT student_id FROM results WHERE run_id = :run_id;

-- name: drop_result
DELETE FROM results WHERE owner_id = :owner_id AND run_id = :run_id AND student_id = :student_id;

-- name: unqueue
UPDATE attempts SET status = 'tested'
WHERE assignment_id = :assignment_id AND status = 'queued' AND EXISTS (
  SELECT 1 FROM results WHERE run_id = :run_id AND results.student_id = attempts.student_id
    AND results.source = attempts.source);

-- name: finish
UPDATE runs SET summary = :summary,
  number = (SELECT COALESCE(MAX(number), 0) + 1 FROM runs WHERE owner_id = :owner_id)
WHERE owner_id = :owner_id AND id = :run_id
RETURNING number;
