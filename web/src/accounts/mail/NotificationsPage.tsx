// One's email address, and what is sent to it.

import { BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { refresh, useGet } from "../../api/query";
import { Page } from "../../base/page/Page";
import { useSession } from "../../base/session/session";
import { Button } from "../../base/ui/Button";
import { Switch } from "../../base/ui/Field";
import { plural } from "../../base/ui/format";
import { Card, List, Row, Section } from "../../base/ui/List";
import { Loaded } from "../../base/ui/Loaded";
import { ErrorNotice, Notice } from "../../base/ui/Notice";
import type { MailChange, MailSettings, MailTopic, RoomId } from "../../protocol/generated";
import { Address } from "./Address";

const TOPICS: [topic: MailTopic, label: string, hint: string][] = [
  [
    "reviews",
    "Reviews",
    "Requests to sign off, verdicts, and a sign-off that completes or lapses.",
  ],
  ["mentions", "Mentions and replies", "In the conversation and in comments."],
  ["suggestions", "Suggestions", "Changes that you could accept."],
  ["planner", "The Planner", "Its questions, and its answer or failure while you were away."],
  ["tasks", "Tasks", "Those that someone gives you."],
  ["access", "Requests for access", "To rooms of which you are an admin."],
];

export function NotificationsPage(): ReactNode {
  const { mail } = useSession().instance;
  const query = useGet("/me/mail");
  return (
    <Page
      title="Notifications"
      description={mail && "Planroom mails you what stays unseen in your inbox."}
    >
      {!mail && (
        <Notice>
          This server sends no email. Its operator can turn that on with{" "}
          <code>PLANROOM_SMTP_URL</code>.
        </Notice>
      )}
      <Loaded query={query}>
        {(settings) => (
          <>
            {(mail || settings.address) && <Address settings={settings} />}
            {mail && <Choices settings={settings} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Choices({ settings }: { settings: MailSettings }): ReactNode {
  const { enabled, skipped, muted, delaySeconds } = settings;
  const change = useAction(async (body: MailChange) => {
    await api.patch("/me/mail", { body });
    await refresh("/me/mail");
  });
  const unmute = useAction(async (id: RoomId) => {
    await api.delete("/rooms/{id}/mute", { id });
    await refresh("/me/mail");
  });
  const delay = plural(Math.max(1, Math.round(delaySeconds / 60)), "minute");
  return (
    <>
      <Section title="What you get">
        <Card>
          <Switch
            label="Send me email"
            hint={`One message gathers what is still unseen after ${delay}.`}
            checked={enabled}
            onCheckedChange={(enabled) => change.run({ enabled })}
          />
          {TOPICS.map(([topic, label, hint]) => (
            <Switch
              key={topic}
              label={label}
              hint={hint}
              disabled={!enabled}
              checked={enabled && !skipped.includes(topic)}
              onCheckedChange={(on) =>
                change.run({
                  skipped: on ? skipped.filter((other) => other !== topic) : [...skipped, topic],
                })
              }
            />
          ))}
          <ErrorNotice error={change.error} />
        </Card>
      </Section>
      <Section
        title="Muted rooms"
        description="Mute a room in its settings to get no email about it."
      >
        {muted.length > 0 && (
          <List label="Muted rooms">
            {muted.map(({ id, title }) => (
              <Row key={id} lead={<BellOff size={16} />} title={<bdi>{title}</bdi>}>
                <Button size="sm" onClick={() => unmute.run(id)}>
                  Unmute
                </Button>
              </Row>
            ))}
          </List>
        )}
        <ErrorNotice error={unmute.error} />
      </Section>
    </>
  );
}
