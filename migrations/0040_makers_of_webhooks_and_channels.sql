-- Rooms' news goes to an outside address only while whoever set that up could read it here.

-- The server admin who last added, changed or enabled it. Unset: the operator's token.
ALTER TABLE webhooks ADD COLUMN admin text REFERENCES users ON DELETE SET NULL;
WITH makers AS (
    SELECT webhooks.id, latest.actor, users.handle,
        enabled AND actor IS NOT NULL AND (users.admin AND NOT disabled) IS NOT TRUE AS ends
    FROM webhooks, LATERAL (
        SELECT actor FROM audit_events AS audit
        WHERE action IN ('webhook.created', 'webhook.changed', 'webhook.enabled')
            AND detail LIKE '%(' || webhooks.id || ')'
        ORDER BY audit.id DESC LIMIT 1
    ) AS latest LEFT JOIN users ON handle = actor
), changed AS (
    UPDATE webhooks SET admin = handle, enabled = enabled AND NOT ends
    FROM makers WHERE makers.id = webhooks.id
)
INSERT INTO audit_events (action, detail)
SELECT 'webhook.disabled', id || ', since @' || actor || ' no longer acts as an admin'
FROM makers WHERE ends;

ALTER TABLE channels ADD COLUMN connected_by text REFERENCES users ON DELETE SET NULL;
UPDATE channels SET connected_by = (SELECT handle FROM users WHERE handle = (
    SELECT actor FROM audit_events AS audit
    WHERE audit.room_id = channels.room_id AND action = 'channel.connected'
    ORDER BY audit.id DESC LIMIT 1));
