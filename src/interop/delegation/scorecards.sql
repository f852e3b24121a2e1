-- name: list
SELECT * FROM scorecards WHERE owner_id = :owner_id AND (capability_family = :family OR :family = '')
ORDER BY updated_at DESC, agent_id;

-- name: find
SELECT * FROM scorecards
WHERE owner_id = :owner_id AND agent_id = :agent_id AND capability_family = :family;

-- name: add
INSERT INTO scorecards (owner_id, agent_id, capability_family, success_count, failure_count,
  blocked_count, last_status, last_tool_name, last_task_id, last_step_id, updated_at)
VALUES (:owner_id, :agent_id, :family, :successes, :failures, :blocks, :status, :tool_name, :task_id,
  :step_id, {{now_ms}})
ON CONFLICT (owner_id, agent_id, capability_family) DO UPDATE SET
  success_count = scorecards.success_count + excluded.success_count,
  failure_count = scorecards.failure_count + excluded.failure_count,
  blocked_count = scorecards.blocked_count + excluded.blocked_count,
  last_status = excluded.last_status, last_tool_name = excluded.last_tool_name,
  last_task_id = excluded.last_task_id, last_step_id = excluded.last_step_id,
  updated_at = excluded.updated_at;
