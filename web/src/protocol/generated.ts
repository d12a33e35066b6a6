// Generated from the protocol crate by `UPDATE_GENERATED=1 cargo test`.

/**
 * Names a room.
 */
export type RoomId = string;

/**
 * Names one turn of the Planner.
 */
export type TurnId = string;

/**
 * Names an invite to those who manage it. The link holds a secret instead.
 */
export type InviteId = string;

/**
 * Names a session or an API token to its owner. It grants nothing.
 */
export type TokenId = string;

/**
 * Names an entry: a member's by its request id, any other by a ULID.
 */
export type EntryId = string;

/**
 * The UUID that a client gives a message, so that sending it again is harmless.
 */
export type RequestId = string;

/**
 * An account's name, in lower case. It never changes.
 */
export type Handle = string;

/**
 * A provider's name, in lower case.
 */
export type ProviderName = string;

/**
 * The kind of a refusal.
 */
export type Code = "invalid" | "empty" | "too_large" | "id_reused" | "queue_full" | "unauthorized" | "forbidden" | "not_found" | "archived" | "conflict" | "stale" | "rate_limited" | "overloaded" | "unavailable" | "upstream" | "internal";

/**
 * The body of an HTTP error and of a `session:error` frame.
 */
export type Refusal = { code: Code, message: string,
/**
 * Seconds until another try can succeed.
 */
retryAfter?: number, };

/**
 * One item of a room's transcript.
 */
export type Entry = { id: EntryId, pos: number, author: Author,
/**
 * Set on a member's entry.
 */
to?: Destination, text: string, ts: number,
/**
 * The place of the entry that this one answers.
 */
replyTo?: number,
/**
 * When its author last changed its text.
 */
edited?: number,
/**
 * Its author deleted it, and its text is empty.
 */
deleted?: boolean, reactions?: Array<Reaction>,
/**
 * The other rooms' plans that a member's entry cites.
 */
references?: Array<Reference>, attachments?: Array<Attachment>,
/**
 * A request for a summary, or the notice that one was written.
 */
summary?: boolean,
/**
 * A request whose turn could change nothing.
 */
askOnly?: boolean,
/**
 * The Planner is still writing this entry.
 */
streaming?: boolean,
/**
 * What the model thought before it wrote `text`, as far as its provider shows that.
 */
reasoning?: string,
/**
 * The tools that the Planner called after writing `text`.
 */
tools?: Array<Activity>,
/**
 * What a system entry is about. On a member's entry, the decisions that it asks to apply:
 * Planroom wrote its text, not the member.
 */
decisions?: Array<number>,
/**
 * The comment on the plan in which a request was asked, or that a system entry is about.
 */
comment?: number,
/**
 * The turn that this entry started, was written in or closed.
 */
turn?: TurnId,
/**
 * Set on the last entry of a turn.
 */
receipt?: Receipt,
/**
 * A member's message that `turn` read while it ran.
 */
steer?: boolean,
/**
 * On a retry: the member who first sent this request.
 */
retryOf?: Handle,
/**
 * On the notice of an unfinished turn: the member who retried it.
 */
retriedBy?: Handle,
/**
 * A coding agent wrote it for the member.
 */
byAgent?: boolean, };

/**
 * Who wrote an entry.
 */
export type Author = { "kind": "member", handle: Handle, } | { "kind": "agent" } | { "kind": "system" };

/**
 * Whom a member's message is for.
 */
export type Destination = "room" | "planner";

/**
 * One call of a tool.
 */
export type Activity = { id: string, name: string, status: ActivityStatus,
/**
 * Very long strings in them lose their middle.
 */
args?: unknown, result?: string,
/**
 * Milliseconds.
 */
took?: number,
/**
 * Set if it had to be allowed.
 */
permission?: Permission, };

export type ActivityStatus = "running" | "done" | "failed";

/**
 * What a turn used, and on whose account.
 */
export type Receipt = { turn: TurnId, askedBy: Handle, payer: Payer, provider?: ProviderName, model?: string, usage: Usage,
/**
 * How full the model's context was after its last answer.
 */
context?: ContextFill, started: number,
/**
 * Milliseconds.
 */
took: number,
/**
 * The name of each tool called, in order.
 */
tools: Array<string>, ending: Ending, };

/**
 * Whose key a turn ran on.
 */
export type Payer = { "kind": "member", handle: Handle, } | { "kind": "shared" } | { "kind": "nobody" };

/**
 * Tokens read and written by a model.
 */
export type Usage = { input: number, output: number,
/**
 * Some of the count is Planroom's guess from the text's length, not the provider's figure.
 */
estimated: boolean, };

/**
 * How a turn ended.
 */
export type Ending = "done" | "stopped" | "failed" | "fenced" | "interrupted";

/**
 * One emoji on an entry.
 */
export type Reaction = { emoji: string,
/**
 * Who reacted with it, the first of them first.
 */
by: Array<Handle>, };

/**
 * The new text of a message, or of a request that waits.
 */
export type MessageEdit = { text: string, };

/**
 * What a client asks. With a `rid` beside it, it gets exactly one [`Reply`] with that `rid`.
 */
export type Request = { "kind": "chat:send" } & Message | { "kind": "chat:unqueue", id: RequestId, } | { "kind": "chat:abort" } & Abort | { "kind": "presence:typing" } | { "kind": "session:ping" };

export type Message = { requestId: RequestId,
/**
 * Unset: the Planner if `text` mentions it or `askOnly` is set, else the room.
 */
to?: Destination, text: string,
/**
 * The place of the entry that it answers.
 */
replyTo?: number,
/**
 * Other rooms of the sender's, whose plans the Planner may then read as they are now.
 */
references?: Array<RoomId>,
/**
 * The sender's own uploads to this room. With any, `text` may be empty.
 */
attachments?: Array<AttachmentId>,
/**
 * Withholds every tool that writes from this request's turn.
 */
askOnly?: boolean,
/**
 * The running turn, to read this at its next step. If it cannot, this gets a turn of its own.
 */
steer?: TurnId,
/**
 * The sender's time zone, in minutes east of UTC, so that the Planner knows their date.
 */
utcOffset?: number,
/**
 * A coding agent wrote it for the member.
 */
byAgent?: boolean, };

export type Abort = {
/**
 * Stops only this turn, so that two people's clicks stop one.
 */
turn?: TurnId, };

/**
 * The answer to one [`Request`].
 */
export type Reply = { "kind": "chat:send" } & Sent | { "kind": "chat:unqueue", id: RequestId, } | { "kind": "chat:abort", stopped: boolean, } | { "kind": "session:ok" } | { "kind": "session:error" } & Refusal;

/**
 * Says that a message is committed.
 */
export type Sent = { id: RequestId,
/**
 * It waits behind a turn, and enters the transcript when its own starts.
 */
queued: boolean,
/**
 * The room had this request already, and nothing changed.
 */
replayed?: boolean, };

/**
 * What the server tells the sockets of a room.
 */
export type Broadcast = { "kind": "chat:history" } & History | { "kind": "chat:message", entry: Entry, seq: number, } | { "kind": "chat:delta", id: EntryId, at: number, text: string, } | { "kind": "chat:reasoning", id: EntryId, at: number, text: string, seq: number, } | { "kind": "chat:tool", entry: EntryId, activity: Activity, seq: number, } | { "kind": "chat:state", busy: boolean, turn?: TurnState, seq: number, } | { "kind": "chat:queue", waiting: Array<Waiting>, seq: number, } | { "kind": "chat:owner", owner?: Owner, seq: number, } | { "kind": "room:info", room: RoomInfo, seq: number, } | { "kind": "room:changed", topic: Topic, seq: number, } | { "kind": "presence:state", online: Array<Handle>, } | { "kind": "presence:typing", handle: Handle, };

/**
 * A part of a room that is too large to broadcast.
 */
export type Topic = "history" | "workspace" | "machine" | "research" | "check" | "comments" | "summary" | "questions" | "decisions" | "signOff" | "tasks" | "planner" | "grants" | "access";

/**
 * A room as of `seq`.
 */
export type History = { room: RoomInfo, entries: Array<Entry>, busy: boolean, turn?: TurnState, queued: Array<Waiting>, owner?: Owner, seq: number,
/**
 * `entries` adds to what the client has. Otherwise it replaces it with the latest page.
 */
resumed: boolean,
/**
 * There are entries before the latest page. Never set when `resumed`.
 */
more: boolean, };

/**
 * The running turn.
 */
export type TurnState = { id: TurnId,
/**
 * Who asked.
 */
handle: Handle, started: number,
/**
 * The Planner has written something that is not blank.
 */
responded: boolean,
/**
 * The approvals that it waits for.
 */
approvals?: Array<ApprovalId>, };

/**
 * A request in the queue.
 */
export type Waiting = { id: RequestId, handle: Handle, text: string,
/**
 * The place of the entry that it answers.
 */
replyTo?: number,
/**
 * Set once the plan has changed: the revision that stood when the request was written.
 */
planChangedSince?: number,
/**
 * The decisions that it asks to apply.
 */
decisions?: Array<number>,
/**
 * The comment on the plan in which it was asked.
 */
comment?: number,
/**
 * The name of each file that it carries.
 */
attachmentNames?: Array<string>,
/**
 * How many plans it cites, if any.
 */
referenceCount?: number,
/**
 * While this turn runs, it will read the request at its next step.
 */
steer?: TurnId, askOnly?: boolean, };

/**
 * Says that a turn's request is asked again.
 */
export type Retried = { by: Handle,
/**
 * It had been retried already, and nothing changed.
 */
replayed: boolean, };

/**
 * Names a tool's request for permission.
 */
export type ApprovalId = string;

/**
 * Exactly what a tool will do if it is allowed. No part of it is ever cut.
 */
export type Proposal = {
/**
 * One line, such as "Run a command on build-1".
 */
title: string, details: Array<Detail>,
/**
 * What allowing it for the session covers, such as "any command on build-1". That holds for
 * later calls of the same tool with the same scope. Unset: it can be allowed only once.
 */
scope?: string, };

/**
 * One part of a proposal, such as a command or a file's new content. It is plain text.
 */
export type Detail = { label: string, text: string, };

/**
 * Where an approval stands. It is also kept on the activity of its call.
 */
export type Permission = { id: ApprovalId, state: PermissionState,
/**
 * Who answered, or whose grant covered it.
 */
by?: Handle, reason?: string, };

export type PermissionState = "pending" | "once" | "session" | "granted" | "denied" | "lapsed";

/**
 * A call that needed permission.
 */
export type Approval = { permission: Permission, turn: TurnId, tool: string, proposal: Proposal, askedAt: number,
/**
 * When no answer counts as a denial.
 */
expiresAt: number, answeredAt?: number, };

export type ApprovalList = { approvals: Array<Approval>, };

export type ApprovalAnswer = { answer: Ruling,
/**
 * Why it is denied. The room and the Planner read it.
 */
reason?: string, };

export type Ruling = "once" | "session" | "deny";

/**
 * What the Planner may do without asking, for the rest of the session.
 */
export type SessionGrant = {
/**
 * The approval whose answer made it.
 */
id: ApprovalId, tool: string, scope: string, grantedBy: Handle,
/**
 * When it ends, if the session lasts that long.
 */
expiresAt: number, };

export type GrantList = { grants: Array<SessionGrant>, };

/**
 * One MCP server, as the Planroom server that answered sees it.
 */
export type McpServer = { name: string, state: McpState,
/**
 * Why it failed.
 */
error?: string,
/**
 * Its tools serve research jobs, and no turn.
 */
researchOnly: boolean,
/**
 * Empty unless it is ready. Those that the operator hides are not here.
 */
tools: Array<McpTool>,
/**
 * The tools that are past a limit, each as a sentence that says which.
 */
leftOut: Array<string>, };

export type McpState = "starting" | "ready" | "failed";

export type McpTool = {
/**
 * Its name on its server.
 */
name: string,
/**
 * Its name for the model, and in the transcript.
 */
alias: string, description: string, needsApproval: boolean, };

export type McpServerList = { servers: Array<McpServer>, };

/**
 * What a member may do. Each role includes the ones before it.
 */
export type Role = "viewer" | "participant" | "editor" | "admin";

export type Member = { handle: Handle, role: Role, };

/**
 * A room's settings and members.
 */
export type RoomInfo = { id: RoomId, title: string, archived: boolean,
/**
 * Unset until the room picks one, or its first turn takes the default.
 */
provider?: ProviderName, members: Array<Member>, };

/**
 * A line of the caller's list of rooms.
 */
export type RoomSummary = { id: RoomId, title: string, archived: boolean, role: Role, busy: boolean,
/**
 * When the room last changed.
 */
activeAt: number,
/**
 * It can be a few seconds behind `GET /rooms/{id}/state`.
 */
state: RoomState, };

export type RoomList = { rooms: Array<RoomSummary>, };

export type NewRoom = { title: string, provider?: ProviderName, };

export type CreatedRoom = { id: RoomId, };

/**
 * Changes the settings that it names.
 */
export type RoomChange = { title?: string, archived?: boolean, provider?: ProviderName, };

export type RoleChange = { role: Role, };

/**
 * Part of a transcript, oldest entry first.
 */
export type EntryPage = { entries: Array<Entry>,
/**
 * There are further entries in the direction asked for.
 */
more: boolean, };

export type Stage = "drafting" | "inReview" | "changesAsked" | "signedOff" | "building" | "done";

export type RoomState = { stage: Stage,
/**
 * Whose move it is: the reviewers who owe an answer, those who asked for a review that wants
 * changes, or the owners of open tasks.
 */
waitsFor: Array<Handle>,
/**
 * Who asked them for that move.
 */
askedBy: Array<Handle>,
/**
 * When that wait began or, with nobody to wait for, the stage. Unset while drafting.
 */
since?: number, tasksDone: number, tasks: number, };

/**
 * One of the caller's rooms, as it is after a change.
 */
export type RoomNews = { room: RoomSummary,
/**
 * As in `GET /me/unread`, or 0.
 */
unread: number,
/**
 * The caller's read mark.
 */
read: number, };

export type NewInvite = { role: Role,
/**
 * Seconds.
 */
expiresIn?: number, };

export type Invite = { id: InviteId, role: Role, invitedBy: Handle, expiresAt: number,
/**
 * How many people have joined through it.
 */
uses: number, };

/**
 * A new invite with its secret, which is shown this once.
 */
export type CreatedInvite = { token: string,
/**
 * The link to hand out: `/invite#TOKEN` under the server's address.
 */
url: string, id: InviteId, role: Role, invitedBy: Handle, expiresAt: number,
/**
 * How many people have joined through it.
 */
uses: number, };

export type InviteList = { invites: Array<Invite>, };

export type InviteToken = { token: string, };

/**
 * What the holder of an invite learns before joining.
 */
export type InvitePreview = { room: RoomId, title: string, role: Role, invitedBy: Handle, expiresAt: number, };

/**
 * Joins a room. Someone who is not signed in names a new account too.
 */
export type InviteAcceptance = { token: string, handle?: Handle, password?: string, };

export type NewTeamInvite = {
/**
 * Seconds.
 */
expiresIn?: number, };

export type TeamInvite = { id: InviteId,
/**
 * Unset if the operator's admin token made it.
 */
invitedBy?: Handle, expiresAt: number,
/**
 * How many people have joined through it.
 */
uses: number, };

/**
 * A new invite to the team with its secret, which is shown this once.
 */
export type CreatedTeamInvite = { token: string,
/**
 * The link to hand out: `/join#TOKEN` under the server's address.
 */
url: string, id: InviteId,
/**
 * Unset if the operator's admin token made it.
 */
invitedBy?: Handle, expiresAt: number,
/**
 * How many people have joined through it.
 */
uses: number, };

export type TeamInviteList = { invites: Array<TeamInvite>, };

/**
 * Whether a room is open to the team.
 */
export type TeamAccess = {
/**
 * The role with which any team member may join. Unset: the room is private.
 */
role?: Role, };

/**
 * A room that is open to the team.
 */
export type OpenRoom = { id: RoomId, title: string,
/**
 * The role that joining gives.
 */
role: Role,
/**
 * How many members it has.
 */
members: number, activeAt: number,
/**
 * The caller is in it.
 */
joined: boolean,
/**
 * It can be a few seconds behind `GET /rooms/{id}/state`.
 */
state: RoomState, };

/**
 * The most recently active first.
 */
export type OpenRoomList = { rooms: Array<OpenRoom>,
/**
 * There are further rooms, which a search finds.
 */
more: boolean, };

/**
 * What a team member who has a room's link can do about getting in.
 */
export type RoomDoor = {
/**
 * Set if the caller may join without asking.
 */
open?: OpenRoom,
/**
 * The caller's request waits for an answer.
 */
asked: boolean,
/**
 * The caller's request was declined so recently that they cannot ask again yet.
 */
declined: boolean, };

export type AccessRequest = { handle: Handle, askedAt: number, };

/**
 * The oldest first.
 */
export type AccessRequestList = { requests: Array<AccessRequest>, };

/**
 * A room whose admins are all disabled or guests, so that nobody can let people in.
 */
export type OrphanedRoom = { id: RoomId, title: string, admins: Array<Handle>, };

/**
 * The most recently active first.
 */
export type OrphanedRoomList = { rooms: Array<OrphanedRoom>,
/**
 * Further rooms appear as these get an admin.
 */
more: boolean, };

export type NewRoomAdmin = { handle: Handle, };

/**
 * The plan after a burst of editing, a turn, an upload, a restore or an undo.
 */
export type Revision = { number: number,
/**
 * When its last edit was made.
 */
ts: number, cause: RevisionCause,
/**
 * Empty for a turn, whose author is the Planner.
 */
authors: Array<Handle>,
/**
 * Lines added since the revision before.
 */
added: number,
/**
 * Lines removed since the revision before.
 */
removed: number,
/**
 * Set on a turn's revision once all of the turn is undone, or a restore has taken it out.
 */
undoneBy?: Handle,
/**
 * Its author's coding agent made it.
 */
byAgent?: boolean, };

/**
 * What made a revision.
 */
export type RevisionCause = { "kind": "edit" } | { "kind": "turn", turn: TurnId, } | { "kind": "restore", revision: number, } | { "kind": "undo", turn: TurnId, };

/**
 * Part of a plan's history, newest revision first.
 */
export type RevisionList = { revisions: Array<Revision>,
/**
 * There are older revisions.
 */
more: boolean,
/**
 * Who has edited since the latest revision. Their edits become one when they pause.
 */
editing: Array<Handle>, };

export type RevisionText = { revision: Revision, text: string, };

/**
 * How one text became another, line by line.
 */
export type PlanDiff = { hunks: Array<Hunk>, added: number, removed: number,
/**
 * The hunks stop early, because they are too long. The counts are whole.
 */
truncated: boolean, };

/**
 * Changed lines, with up to three unchanged ones on each side.
 */
export type Hunk = {
/**
 * The number of its first line in the old text, from 1.
 */
oldStart: number,
/**
 * The number of its first line in the new text, from 1.
 */
newStart: number, lines: Array<DiffLine>, };

export type DiffLine = { kind: LineKind,
/**
 * Without its line end.
 */
text: string, };

export type LineKind = "same" | "added" | "removed";

/**
 * What the Planner did to the plan in one turn.
 */
export type TurnChanges = {
/**
 * Oldest first. Empty if the turn changed nothing.
 */
revisions: Array<number>,
/**
 * The hunks of those revisions, in the same order.
 */
diff: PlanDiff,
/**
 * Who undid it, or restored a revision from before it.
 */
undoneBy?: Handle,
/**
 * Set if it is only partly undone. It can then be undone again.
 */
left?: LeftAlone, };

/**
 * The changes of a turn that an undo did not take back, because they had been changed since.
 */
export type LeftAlone = { count: number,
/**
 * The first 50 of them.
 */
changes: Array<LeftChange>, };

/**
 * Each text is cut after 200 characters.
 */
export type LeftChange = {
/**
 * Where it was at the time of the undo, from 1.
 */
line: number,
/**
 * What the turn replaced.
 */
before: string,
/**
 * What the turn wrote.
 */
after: string,
/**
 * What stood there at the time of the undo.
 */
now: string, };

/**
 * The outcome of a restore or an undo.
 */
export type Revised = {
/**
 * The new revision. Unset if the plan's text stayed as it was.
 */
revision?: number,
/**
 * Set if an undo left any of the turn's changes in the plan.
 */
left?: LeftAlone, };

/**
 * The plan as the caller last marked it seen. Both fields are unset until they first do.
 */
export type LastSeen = { ts?: number, text?: string, };

/**
 * What a thread's author would put in the place of its passage.
 */
export type Suggestion = {
/**
 * Markdown. Empty, to delete the passage.
 */
text: string,
/**
 * The revision that put it into the plan.
 */
appliedIn?: number, };

/**
 * The text on each side of a quote. A side that is empty stands for the end of a word.
 */
export type Surroundings = { before: string, after: string, };

/**
 * A comment on a passage, and its replies.
 */
export type Thread = {
/**
 * The passage as it read when the comment was made.
 */
quote: string, anchor: Anchor,
/**
 * Once the anchored characters are deleted, the first of these in which `quote` occurs just
 * once says where the passage is.
 */
surroundings: Array<Surroundings>,
/**
 * The passage as it is now. Unset if it is gone, or the thread is resolved.
 */
passage?: Passage, suggestion?: Suggestion,
/**
 * Set if a check of the plan made it. Its `author` is then the member who ran the check.
 */
finding?: Finding, replies: Array<Comment>,
/**
 * The turn in which the Planner edited the plan as the thread asks, unless that was undone.
 */
addressedIn?: TurnId, resolved?: Resolution, number: number, author: Handle, ts: number, text: string,
/**
 * Set if it says `@planner`.
 */
planner?: PlannerAnswer,
/**
 * A coding agent wrote it for the member.
 */
byAgent?: boolean, };

/**
 * A member's comment or reply.
 */
export type Comment = { number: number, author: Handle, ts: number, text: string,
/**
 * Set if it says `@planner`.
 */
planner?: PlannerAnswer,
/**
 * A coding agent wrote it for the member.
 */
byAgent?: boolean, };

/**
 * A passage's first and last UTF-16 unit. Each is the `item` of a Yjs relative position.
 */
export type Anchor = { first: CharacterId, last: CharacterId, };

/**
 * The id that Yjs gives a character for good.
 */
export type CharacterId = { client: number, clock: number, };

export type Passage = {
/**
 * Where it starts, from 1.
 */
line: number,
/**
 * Cut at the limit of a quote.
 */
text: string, };

export type Resolution = { by: Handle, ts: number,
/**
 * Set if the comment was accepted.
 */
decision?: number, };

/**
 * Oldest first.
 */
export type ThreadList = { threads: Array<Thread>, };

export type NewThread = { requestId: RequestId,
/**
 * It may be empty only beside a `suggestion`.
 */
text: string,
/**
 * The passage. Without an `anchor` it must occur in the plan, and only once.
 */
quote: string,
/**
 * Which occurrence of `quote` is meant, from 1, if it has several.
 */
occurrence?: number, anchor?: Anchor,
/**
 * Markdown to put in the passage's place. Empty, to delete the passage.
 */
suggestion?: string,
/**
 * A coding agent wrote it for the member.
 */
byAgent?: boolean, };

export type NewReply = { requestId: RequestId, text: string,
/**
 * A coding agent wrote it for the member.
 */
byAgent?: boolean, };

export type CreatedComment = { number: number, };

export type Acceptance = {
/**
 * The decision's words. Unset: the comment's own, unless it has replies.
 */
text?: string,
/**
 * Why it was decided so.
 */
reason?: string, };

/**
 * What has come of asking the Planner in a comment.
 */
export type PlannerAnswer = { "state": "waiting" } | { "state": "answering" } | { "state": "answered", turn: TurnId, ts: number, text: string, } | { "state": "unanswered", cause: string, };

/**
 * Something that a room has settled.
 */
export type Decision = { number: number, by: Handle, ts: number, origin: DecisionOrigin,
/**
 * The question that it answers, or the start of the passage that was commented on. An
 * accepted proposal has none.
 */
subject?: string, text: string,
/**
 * Why it was decided so.
 */
reason?: string,
/**
 * Those of the question that it answers.
 */
options?: Array<string>,
/**
 * Who wanted what when the question was decided. That of `by` is the answer.
 */
picks?: Array<MemberPick>, progress: Progress,
/**
 * The latest turn that worked on it.
 */
turn?: TurnId,
/**
 * Set once it no longer stands.
 */
retired?: Retirement, };

/**
 * How a decision came about.
 */
export type DecisionOrigin = { "kind": "recorded" } | { "kind": "answer", question: number, } | { "kind": "comment", comment: number, author: Handle, } | { "kind": "successor", supersedes: number, };

/**
 * How far a decision is from being in the plan.
 */
export type Progress = "noted" | "unapplied" | "queued" | "applying" | "applied" | "unchanged" | "undone";

/**
 * The end of a decision.
 */
export type Retirement = { by: Handle, ts: number,
/**
 * The decision that superseded it. Unset if it was withdrawn.
 */
successor?: number, };

/**
 * Oldest first.
 */
export type DecisionList = { decisions: Array<Decision>, };

export type NewDecision = { requestId: RequestId, text: string,
/**
 * Why it was decided so.
 */
reason?: string, supersedes?: number,
/**
 * Queues a turn to put it in the plan.
 */
apply?: boolean, };

/**
 * Asks for one turn that applies these decisions.
 */
export type Application = { decisions: Array<number>, };

/**
 * An open question of the Planner's. Any question also takes an answer in free text.
 */
export type Question = { number: number,
/**
 * The turn that asked it.
 */
turn: TurnId, ts: number, text: string, options: Array<string>,
/**
 * What each option means, in their order. Unset if none is described.
 */
descriptions?: Array<string>,
/**
 * `text` is a decision that the Planner proposes. Deciding on the one option records it.
 */
proposal?: boolean,
/**
 * Several options may be chosen.
 */
multiple: boolean, picks: Array<MemberPick>, };

/**
 * Oldest first.
 */
export type QuestionList = { questions: Array<Question>, };

/**
 * An answer to a question: options, words of one's own, or both.
 */
export type Choice = {
/**
 * Places in the question's `options`, from 0.
 */
options: Array<number>, text: string, };

/**
 * What one member would answer. It decides nothing.
 */
export type MemberPick = { handle: Handle,
/**
 * Places in the question's `options`, from 0.
 */
options: Array<number>, text: string, };

export type Answer = { question: number,
/**
 * Why it was decided so.
 */
reason?: string,
/**
 * Places in the question's `options`, from 0.
 */
options: Array<number>, text: string, };

/**
 * Decides all of these questions or none, and queues one turn for them.
 */
export type Answers = { answers: Array<Answer>, };

/**
 * A reference as the whole room sees it, which tells nothing of its source.
 */
export type Reference = {
/**
 * Unique in the room. The Planner reads the reference by it.
 */
id: string, };

/**
 * An entry's references, as the caller may see them.
 */
export type ReferenceList = { references: Array<ResolvedReference>, };

export type ResolvedReference = { id: string,
/**
 * Unset unless the caller is a member of that room.
 */
source?: ReferenceSource, };

export type ReferenceSource = { room: RoomId, title: string,
/**
 * The plan as it was when the message was sent.
 */
revision: number,
/**
 * That plan has been edited since.
 */
changed: boolean, };

/**
 * A picture that a room keeps for its plan.
 */
export type PlanPicture = {
/**
 * Its address in the plan's Markdown. The same bytes have the same one in every room.
 */
path: string, };

export type Task = { number: number,
/**
 * Its first paragraph, as Markdown.
 */
text: string,
/**
 * The heading above it.
 */
section?: string, state: TaskState,
/**
 * The open tasks that it waits for: those of its own and its parents' `After:` lines, and
 * its subtasks.
 */
waitsFor: Array<number>,
/**
 * What those `After:` lines name that fits no one task. It blocks the task too.
 */
missing: Array<string>,
/**
 * Its `Done when:` lines, as Markdown.
 */
doneWhen?: string, owner?: Handle,
/**
 * Unset once the claim has lapsed.
 */
claim?: TaskClaim,
/**
 * Unset if its box was ticked in the text.
 */
finishedBy?: Handle, note?: string,
/**
 * An `http` or `https` address, such as that of its pull request.
 */
link?: string, };

export type TaskState = "ready" | "claimed" | "blocked" | "done";

/**
 * Who works on a task.
 */
export type TaskClaim = { by: Handle,
/**
 * The name of their coding agent, if that made the claim.
 */
agent?: string, since: number,
/**
 * When it lapses, unless it is renewed.
 */
until: number, };

/**
 * In the order of the plan.
 */
export type TaskList = { tasks: Array<Task>,
/**
 * The plan has more tasks than are followed.
 */
more: boolean, };

export type NewClaim = {
/**
 * Names the claim. A repeat takes no second task, and renews the claim.
 */
requestId: RequestId,
/**
 * Unset: the first ready task that the caller owns, or else that nobody owns.
 */
task?: number,
/**
 * The name of the coding agent that claims it.
 */
agent?: string,
/**
 * How long the claim lasts. Unset: an hour.
 */
seconds?: number, };

export type Claimed = {
/**
 * Unset if no task is ready for the caller, or a repeated claim's task has left the plan.
 */
task?: Task,
/**
 * The task is the caller's to work on. False for a repeat of a claim that has ended.
 */
held: boolean,
/**
 * This `requestId` had taken a task before.
 */
replayed: boolean,
/**
 * The plan's tasks that are not done, this one included.
 */
open: number, };

/**
 * What is left out stays as it is, and an empty text removes it.
 */
export type TaskChange = {
/**
 * The handle of an editor or admin of the room.
 */
owner?: string, note?: string, link?: string,
/**
 * Ticks or clears its box in the plan. Ticking ends its claim.
 */
done?: boolean,
/**
 * The `requestId` of the caller's claim. The change is refused if another has replaced it.
 */
claim?: RequestId, };

export type RoomCheck = {
/**
 * The latest one. Unset if the plan was never checked.
 */
check?: PlanCheck, };

export type PlanCheck = { startedBy: Handle, startedAt: number, state: CheckState,
/**
 * What a running check is doing, why one failed, or what a finished one left out.
 */
detail?: string,
/**
 * The comments that it has made. They stay however it ends.
 */
found: number,
/**
 * The plan has been edited since it started.
 */
outdated: boolean,
/**
 * Once it has ended, if it had a model.
 */
receipt?: Receipt, };

export type CheckState = "running" | "done" | "cancelled" | "failed";

/**
 * What a check found at a thread's passage.
 */
export type Finding = { kind: FindingKind,
/**
 * The place in the transcript of the message that raised a dropped concern.
 */
message?: number,
/**
 * The decision that is unapplied or contradicted.
 */
decision?: number, };

/**
 * A model finds the last three.
 */
export type FindingKind = "citation" | "dependency" | "unapplied" | "placeholder" | "unclear" | "contradiction" | "dropped";

export type CitedChange = {
/**
 * As the plan has it now, such as `src/lib.rs:40-52`.
 */
citation: string,
/**
 * The lines were removed. The citation then ends in `@` and the last commit that had them.
 */
gone: boolean,
/**
 * Then `diff` starts from the code as it was at the sign-off.
 */
sinceSignOff: boolean,
/**
 * The commits that `diff` compares.
 */
from: string, to: string,
/**
 * Its line numbers are the file's.
 */
diff: PlanDiff, };

/**
 * The places that the plan cites and that have changed, in the order of the plan.
 */
export type CitedChangeList = { changes: Array<CitedChange>, };

/**
 * One upload to a room.
 */
export type Attachment = { id: AttachmentId, name: string,
/**
 * Bytes, as stored.
 */
size: number,
/**
 * Of those bytes, in hex.
 */
sha256: string, content: AttachmentContent, };

/**
 * Names one upload to a room.
 */
export type AttachmentId = string;

/**
 * What a file's own bytes show it to be. Its name and declared type count for nothing.
 */
export type AttachmentContent = { "kind": "image", mediaType: string, width: number, height: number, } | { "kind": "text", lines: number, } | { "kind": "document", mediaType: string, lines: number, };

export type Summary = { text: string,
/**
 * The last entry that it stands for.
 */
through: number,
/**
 * Entries up to there that the model never read, since there were too many.
 */
leftOut: number,
/**
 * The model that wrote it.
 */
model: string, ts: number, };

export type SummaryState = { summary?: Summary,
/**
 * The running turn is writing a new one.
 */
compacting: boolean, };

/**
 * Asks for a turn that only summarises. It waits in the queue like any request.
 */
export type Compaction = { requestId: RequestId, };

export type SignOff = {
/**
 * In the order that they were asked.
 */
reviewers: Array<Reviewer>,
/**
 * The reviewers who are in the room: the 4 of "3 of 4".
 */
asked: number,
/**
 * Those of them whose approval is not stale.
 */
approved: number,
/**
 * Requests for changes that no longer count, though their reviewers never took them back.
 */
overruled?: Array<Objection>, };

export type Reviewer = { handle: Handle, askedBy: Handle, askedAt: number,
/**
 * The titles of the sections that they were asked for. Unset: the whole plan.
 */
sections?: Array<string>,
/**
 * Those that the plan no longer has. While there are any, they answer for the whole plan.
 */
missingSections?: Array<string>,
/**
 * No longer a member, so not counted.
 */
left: boolean,
/**
 * Their latest answer.
 */
review?: Review, };

export type Review = { verdict: Verdict,
/**
 * May be empty.
 */
note: string, revision: number, ts: number,
/**
 * What they answered for has changed, by more than ticks in task boxes.
 */
stale: boolean,
/**
 * The decisions made or ended since. They make an answer for the whole plan stale.
 */
changedDecisions?: Array<number>, };

export type Verdict = "approve" | "changes";

/**
 * Members to ask. Those who are reviewers already stay as they are, unless `sections` differs.
 */
export type NewReviewers = { handles: Array<Handle>,
/**
 * Titles of the plan's sections. Empty, or unset for a new reviewer: the whole plan.
 */
sections?: Array<string>, };

/**
 * The plan as the caller reviews it.
 */
export type ReviewCopy = {
/**
 * The whole plan.
 */
text: string,
/**
 * Names what the caller answers for, whichever of its task boxes are ticked.
 */
digest: string,
/**
 * The sections that the caller answers for. Unset: the whole plan.
 */
sections?: Array<string>,
/**
 * The standing decisions, if the caller answers for the whole plan.
 */
decisions?: Array<Decision>,
/**
 * Set if the caller's answer is stale, and was for the same part of the plan.
 */
changes?: ReviewChanges, };

export type NewReview = { verdict: Verdict, note?: string,
/**
 * That of the `ReviewCopy` that the reviewer read.
 */
digest: string, };

/**
 * A request for changes whose reviewer is off the list, or out of the room.
 */
export type Objection = {
/**
 * May be empty.
 */
note: string, revision: number, ts: number, handle: Handle,
/**
 * Who removed them. Unset if no other member did.
 */
by?: Handle, };

export type Overruled = { handle: Handle,
/**
 * Who removed them. Unset if no other member did.
 */
by?: Handle, };

/**
 * A heading, and all up to the next one of its level or above.
 */
export type PlanSection = {
/**
 * It names every section that has it.
 */
title: string, level: number,
/**
 * Where the first with this title starts, from 1.
 */
line: number, };

/**
 * In the plan's order.
 */
export type PlanSectionList = { sections: Array<PlanSection>, };

/**
 * What has changed in a reviewer's part of the plan since their answer.
 */
export type ReviewChanges = {
/**
 * For a reviewer of sections, its lines are counted within those.
 */
diff: PlanDiff,
/**
 * Those that were made or ended.
 */
decisions: Array<Decision>, };

/**
 * Names one binding of a room to a workspace.
 */
export type WorkspaceId = string;

export type WorkspaceSource = { "kind": "git" } & RepositorySource | { "kind": "github" } & RepositorySource | { "kind": "folder", name: string, } | { "kind": "ssh", name: string, } | { "kind": "codespace", name: string,
/**
 * Unset: its checkout under `/workspaces`.
 */
path?: string, };

export type RepositorySource = { url: string,
/**
 * A branch, a tag or a whole commit id. Unset: the one in `url`, or the default branch.
 */
ref?: string, };

export type NewWorkspace = { source: WorkspaceSource,
/**
 * For kind `git`: a read token, or `user:token`.
 */
token?: string, };

export type WorkspaceChange = { writable: boolean, };

export type RoomWorkspace = { workspace?: WorkspaceInfo, };

export type WorkspaceInfo = {
/**
 * New at each binding.
 */
id: WorkspaceId, source: WorkspaceSource,
/**
 * A short name, such as `acme/billing`.
 */
label: string, boundBy: Handle, boundAt: number,
/**
 * The commit of a repository that the room reads.
 */
commit?: string,
/**
 * When the repository's ref was last looked up.
 */
fetchedAt?: number, hasToken: boolean,
/**
 * The Planner has `write_file`, `edit_file` and `bash`.
 */
writable: boolean,
/**
 * They can be turned on.
 */
canWrite: boolean,
/**
 * Why it cannot be reached now.
 */
problem?: string, };

/**
 * What the caller may bind a room to.
 */
export type WorkspaceOffers = { gitHosts: Array<string>, github: boolean, folders: Array<string>, ssh: Array<string>, codespaces: boolean, };

export type WorkspaceFile = { path: string, text: string, commit?: string, };

export type NewGitHubToken = { secret: string, };

/**
 * A member's GitHub token, without its secret.
 */
export type GitHubTokenStatus = {
/**
 * Unset when there is none.
 */
storedAt?: number,
/**
 * It came from signing in with GitHub, and ends with that session.
 */
fromSignIn: boolean, };

export type CodespaceList = { codespaces: Array<Codespace>, };

export type Codespace = { name: string, displayName: string, repository: string,
/**
 * As GitHub gives it, such as `Available` or `Shutdown`.
 */
state: string, };

/**
 * A member has read the room's transcript up to and including `pos`.
 */
export type ReadMark = { pos: number,
/**
 * The first entry past it that is unread or still being written, or else the next to come.
 */
nextUnread: number, };

export type NewReadMark = {
/**
 * Unset: the room's last entry. A mark stops before an answer that is still being written.
 */
pos?: number, };

export type Unread = { room: RoomId,
/**
 * The messages past the read mark: other members', unless deleted, and the Planner's finished
 * words. It stops at `limits::UNREAD_COUNT`.
 */
count: number, };

/**
 * The caller's open rooms that have something unread.
 */
export type UnreadList = { rooms: Array<Unread>, };

export type InboxKind = "mention" | "question" | "signOff" | "comment" | "approval" | "accessRequest" | "verdict" | "signedOff" | "outdated" | "reply" | "commentReply" | "suggestion" | "turn" | "task" | "news";

/**
 * Something that waits for the caller.
 */
export type InboxItem = { kind: InboxKind, room: RoomId,
/**
 * The room's.
 */
title: string,
/**
 * An entry's `pos`, an approval's `askedAt`, or the number of whatever else it is about.
 * For a sign-off, the revision that the caller answered for before the plan changed, or 0.
 */
place: number, by: Author, ts: number,
/**
 * Empty if it is about nobody's words.
 */
snippet: Array<SnippetPiece>,
/**
 * What it is, in words.
 */
headline: string,
/**
 * Where it leads in the browser app.
 */
path: string,
/**
 * It leaves the inbox once it is seen. Any other item waits for an answer.
 */
dismissible: boolean, };

/**
 * Newest first.
 */
export type Inbox = { items: Array<InboxItem>,
/**
 * Older items appear as these are dealt with.
 */
more: boolean, };

/**
 * A frame of the account's socket.
 */
export type AccountFrame = { "kind": "me:changed" } | { "kind": "me:rooms", rooms: Array<RoomNews>, gone: Array<RoomId>, } | { "kind": "me:inbox" };

export type SearchKind = "message" | "plan" | "decision" | "comment" | "question" | "room" | "file";

/**
 * Rooms whose title matches come first in either.
 */
export type SearchOrder = "best" | "newest";

/**
 * The query string of a search.
 */
export type SearchRequest = {
/**
 * Words that must all occur, and "quoted phrases".
 */
q: string, room?: RoomId, kind?: SearchKind,
/**
 * Only what this handle wrote, or `planner`. A plan and a title have no author.
 */
by?: string,
/**
 * Unset: `best`.
 */
order?: SearchOrder,
/**
 * The `next` of the page before.
 */
after?: string, };

/**
 * A run of plain text. It is never markup.
 */
export type SnippetPiece = { text: string, matched: boolean, };

export type SearchHit = { kind: SearchKind, room: RoomId,
/**
 * The room's.
 */
title: string,
/**
 * The `pos` of a message or a file's message; the number of a decision, comment or question;
 * or where the match starts in a plan, in UTF-16 units.
 */
place: number,
/**
 * Unset for a plan and a title.
 */
by?: Author, ts: number, snippet: Array<SnippetPiece>,
/**
 * A decision that was superseded or withdrawn, or a question that is no longer open.
 */
retired: boolean,
/**
 * The decision that answered a question.
 */
decision?: number, };

export type SearchPage = { hits: Array<SearchHit>,
/**
 * Set while there may be more, even after a short page.
 */
next?: string,
/**
 * The index is further behind than one search can make up, so recent text may be missing.
 */
behind: boolean, };

/**
 * Names a webhook.
 */
export type WebhookId = string;

export type WebhookEvent = "turn.finished" | "question.asked" | "plan.signed_off" | "review.asked" | "review.answered" | "review.outdated" | "comment.added" | "comment.resolved" | "decision.made" | "decision.withdrawn" | "task.assigned" | "task.claimed" | "task.finished" | "webhook.test";

export type Webhook = { id: WebhookId, url: string, events: Array<WebhookEvent>, enabled: boolean, createdAt: number,
/**
 * Its newest delivery.
 */
latest?: WebhookDelivery, };

/**
 * Oldest first.
 */
export type WebhookList = { webhooks: Array<Webhook>, };

export type NewWebhook = { url: string, events: Array<WebhookEvent>, };

export type CreatedWebhook = { id: WebhookId,
/**
 * Verifies its deliveries. It is shown this once.
 */
secret: string, };

/**
 * Changes the settings that it names.
 */
export type WebhookChange = { url?: string, events?: Array<WebhookEvent>, enabled?: boolean, };

/**
 * One event on its way to one webhook.
 */
export type WebhookDelivery = {
/**
 * The `webhook-id` header of each attempt.
 */
id: string, event: WebhookEvent,
/**
 * When the event happened.
 */
ts: number, room?: RoomId, state: DeliveryState, attempts: number,
/**
 * The earliest time of the next attempt.
 */
dueAt?: number,
/**
 * The HTTP status that the last attempt got.
 */
status?: number,
/**
 * Why the last attempt got none.
 */
problem?: string, };

export type DeliveryState = "waiting" | "sending" | "delivered" | "failed";

/**
 * Newest first.
 */
export type DeliveryPage = { deliveries: Array<WebhookDelivery>,
/**
 * There are older ones.
 */
more: boolean, };

/**
 * The body that a receiver gets.
 */
export type WebhookPayload = {
/**
 * When the event happened, in ISO 8601 as Standard Webhooks has it.
 */
timestamp: string, } & ({ "type": "turn.finished", "data": { room: WebhookRoom, turn: TurnId, askedBy: Handle, ending: Ending, usage: Usage, } } | { "type": "question.asked", "data": { room: WebhookRoom, turn: TurnId, question: number, text: string, options: Array<string>, } } | { "type": "plan.signed_off", "data": { room: WebhookRoom, revision: number,
/**
 * Those whose requests for changes were set aside.
 */
overruled?: Array<Overruled>, } } | { "type": "review.asked", "data": { room: WebhookRoom, by: Handle | null, reviewers: Array<Handle>, } } | { "type": "review.answered", "data": { room: WebhookRoom, by: Handle | null, verdict: Verdict, revision: number, note: string, } } | { "type": "review.outdated", "data": { room: WebhookRoom, reviewers: Array<Handle>, wasSignedOff: boolean, } } | { "type": "comment.added", "data": { room: WebhookRoom, by: Handle | null, thread: number, comment: number, suggests: boolean, text: string, } } | { "type": "comment.resolved", "data": { room: WebhookRoom, by: Handle | null, thread: number, } } | { "type": "decision.made", "data": { room: WebhookRoom, by: Handle | null, decision: number, question: number | null, text: string, } } | { "type": "decision.withdrawn", "data": { room: WebhookRoom, by: Handle | null, decision: number, } } | { "type": "task.assigned", "data": { room: WebhookRoom, by: Handle | null, task: number, text: string, owner: Handle, } } | { "type": "task.claimed", "data": { room: WebhookRoom, by: Handle | null, task: number, text: string, } } | { "type": "task.finished", "data": { room: WebhookRoom, by: Handle | null, task: number, text: string, } } | { "type": "webhook.test", "data": { webhook: WebhookId, } });

export type WebhookNews = { "type": "turn.finished", "data": { room: WebhookRoom, turn: TurnId, askedBy: Handle, ending: Ending, usage: Usage, } } | { "type": "question.asked", "data": { room: WebhookRoom, turn: TurnId, question: number, text: string, options: Array<string>, } } | { "type": "plan.signed_off", "data": { room: WebhookRoom, revision: number,
/**
 * Those whose requests for changes were set aside.
 */
overruled?: Array<Overruled>, } } | { "type": "review.asked", "data": { room: WebhookRoom, by: Handle | null, reviewers: Array<Handle>, } } | { "type": "review.answered", "data": { room: WebhookRoom, by: Handle | null, verdict: Verdict, revision: number, note: string, } } | { "type": "review.outdated", "data": { room: WebhookRoom, reviewers: Array<Handle>, wasSignedOff: boolean, } } | { "type": "comment.added", "data": { room: WebhookRoom, by: Handle | null, thread: number, comment: number, suggests: boolean, text: string, } } | { "type": "comment.resolved", "data": { room: WebhookRoom, by: Handle | null, thread: number, } } | { "type": "decision.made", "data": { room: WebhookRoom, by: Handle | null, decision: number, question: number | null, text: string, } } | { "type": "decision.withdrawn", "data": { room: WebhookRoom, by: Handle | null, decision: number, } } | { "type": "task.assigned", "data": { room: WebhookRoom, by: Handle | null, task: number, text: string, owner: Handle, } } | { "type": "task.claimed", "data": { room: WebhookRoom, by: Handle | null, task: number, text: string, } } | { "type": "task.finished", "data": { room: WebhookRoom, by: Handle | null, task: number, text: string, } } | { "type": "webhook.test", "data": { webhook: WebhookId, } };

export type WebhookRoom = { id: RoomId, title: string,
/**
 * Unset unless the server knows its public URL.
 */
url?: string, };

/**
 * Names an item of the inbox within its room.
 */
export type Seen = { kind: InboxKind, place: number, };

/**
 * Kinds of the inbox, as a member chooses among them.
 */
export type MailTopic = "reviews" | "mentions" | "suggestions" | "planner" | "tasks" | "access";

export type MailSettings = {
/**
 * Confirmed, or from single sign-on.
 */
address?: string,
/**
 * An address whose link has not been opened yet.
 */
unconfirmed?: string,
/**
 * False once the member has unsubscribed.
 */
enabled: boolean,
/**
 * The topics that are not mailed.
 */
skipped: Array<MailTopic>,
/**
 * The rooms that nothing is mailed about.
 */
muted: Array<RoomName>,
/**
 * How long something stays unseen before it is mailed.
 */
delaySeconds: number,
/**
 * Why the last message did not go.
 */
problem?: string, };

/**
 * Changes the settings that it names.
 */
export type MailChange = { enabled?: boolean, skipped?: Array<MailTopic>, };

export type NewMailAddress = { address: string,
/**
 * The account's, if it has one: whoever reads that address can reset it.
 */
password?: string, };

/**
 * From a link in a message.
 */
export type MailToken = { token: string, };

export type MailedInvite = {
/**
 * Of an invite to a room or to the team.
 */
token: string, address: string, };

export type ForgottenPassword = {
/**
 * A handle, or an address.
 */
account: string, };

export type ChannelFormat = "slack" | "mattermost";

export type Channel = { format: ChannelFormat,
/**
 * The rest of its address is a secret, and never shown.
 */
origin: string,
/**
 * Why the last post did not arrive.
 */
problem?: string, };

export type RoomChannel = { channel?: Channel,
/**
 * The origins that a channel may have. Empty for a guest.
 */
hosts: Array<string>, };

export type NewChannel = { format: ChannelFormat,
/**
 * The address of an incoming webhook.
 */
url: string, };

/**
 * Where rooms may post.
 */
export type ChannelHosts = {
/**
 * Origins, such as `https://hooks.slack.com`. A bare host name stands for its HTTPS origin.
 */
hosts: Array<string>, };

export type MachineState = "asleep" | "waking" | "awake" | "pausing" | "failed";

export type MachineStatus = { state: MachineState, since: number,
/**
 * How far waking has come, or what failed.
 */
detail?: string,
/**
 * A turn or a research job runs in one of its rooms.
 */
held: boolean,
/**
 * Set while the countdown runs.
 */
pausesAt?: number, };

export type RoomMachine = {
/**
 * Unset unless the room's workspace is on a machine that sleeps.
 */
machine?: MachineStatus,
/**
 * The clock that its times go by.
 */
now: number, };

export type NewResearch = {
/**
 * A repeat under the same id returns the first job.
 */
requestId: RequestId, brief: string, };

export type Research = { number: number,
/**
 * The document's heading, and until there is one the start of the brief.
 */
title: string, startedBy: Handle, createdAt: number, state: ResearchState,
/**
 * What a running job is doing, or why a job failed.
 */
detail?: string,
/**
 * Of its latest run, once that has ended.
 */
receipt?: Receipt, };

export type ResearchState = "running" | "done" | "cancelled" | "failed";

/**
 * Newest first.
 */
export type ResearchList = { research: Array<Research>, };

export type ResearchDocument = { research: Research, brief: string,
/**
 * What its latest run has done, in order.
 */
steps: Array<string>,
/**
 * Markdown. Set once the job is done.
 */
body?: string, sources: Array<ResearchSource>, };

/**
 * Something that a job's tools really read or returned. No model writes these.
 */
export type ResearchSource = { "kind": "file", path: string, from: number, to: number, } | { "kind": "web", url: string, };

/**
 * The member whose key serves a room.
 */
export type Owner = { handle: Handle,
/**
 * Rises with each new owner.
 */
generation: number, terms: Terms,
/**
 * What finished turns have spent. Set when the terms have a budget.
 */
spent?: Spent, };

/**
 * The limits that a member puts on a loan to one room.
 */
export type Terms = { until?: number,
/**
 * Tokens in and out per UTC day.
 */
tokensPerDay?: number,
/**
 * Who besides the owner may ask the Planner. Unset: every editor.
 */
spenders?: Array<Handle>,
/**
 * The models and efforts that room admins may choose. Unset: only the owner chooses.
 */
allowance?: Allowance, };

/**
 * Tokens spent on one UTC day.
 */
export type Spent = {
/**
 * The day's first second.
 */
day: number, tokens: number, };

export type NewCredential = { secret: string,
/**
 * Left out: that of the key which it replaces, if that has not passed. `null`: never.
 */
expiresAt?: number | null,
/**
 * Unset: as it was, and on for a first key.
 */
autoLend?: boolean, };

export type CredentialChange = { autoLend: boolean, };

/**
 * A stored key, without its secret.
 */
export type Credential = { provider: ProviderName,
/**
 * Rises each time that the secret is replaced.
 */
revision: number,
/**
 * A room without an owner runs on it as soon as its member asks the Planner there, unless it
 * was released there.
 */
autoLend: boolean, expiresAt?: number, storedAt: number,
/**
 * It came from signing in with GitHub, and ends with that session.
 */
fromSignIn: boolean,
/**
 * The rooms that run on it now.
 */
rooms: Array<RoomName>,
/**
 * The rooms where it has used its budget, and pays again on the next day.
 */
pausedRooms: Array<RoomName>, };

export type RoomName = { id: RoomId, title: string, };

export type CredentialList = { credentials: Array<Credential>, };

/**
 * Terms as a lender gives them. An owner's replace the old ones whole. Someone who lends again
 * keeps each earlier term that is left out here, and removes one with `null`.
 */
export type NewTerms = { until?: number | null,
/**
 * Tokens in and out per UTC day.
 */
tokensPerDay?: number | null,
/**
 * Who besides the owner may ask the Planner. None: every editor.
 */
spenders?: Array<Handle> | null,
/**
 * The models and efforts that room admins may choose. None: only the owner chooses.
 */
allowance?: Allowance | null, };

/**
 * What a room's Planner runs on, as one member sees it.
 */
export type RoomFunding = {
/**
 * Who would pay if the caller asked now.
 */
payer: Payer, paused?: PausedLoan,
/**
 * How the caller's own key stands here.
 */
ownKey: KeyState,
/**
 * The terms that the caller last set here, without an end time that has passed.
 */
ownTerms: Terms,
/**
 * Set if the provider's shared key has a budget.
 */
shared?: SharedSpending, };

/**
 * A loan that has used its budget for the day.
 */
export type PausedLoan = { handle: Handle,
/**
 * The first request from then on takes it up again.
 */
resumesAt: number, };

/**
 * Whether a member's request would lend their key to a room without an owner, and if not, why.
 */
export type KeyState = "automatic" | "manual" | "missing" | "expired" | "released" | "termEnded" | "budgetSpent";

/**
 * Tokens in and out that a provider's shared key pays for in a UTC day. Unset: no limit.
 */
export type SharedBudget = {
/**
 * For all accounts together.
 */
tokensPerDay?: number,
/**
 * For the requests of each account.
 */
tokensPerAccount?: number, };

/**
 * What a shared key has paid for today, with the work that is under way.
 */
export type SharedSpending = { budget: SharedBudget, byAll: number, byCaller: number, };

/**
 * Which turns a usage report covers.
 */
export type UsageScope = "paid" | "asked" | "shared";

/**
 * What one member's turns in one room used on one UTC day.
 */
export type UsageRow = {
/**
 * The day's first second.
 */
day: number, room: RoomId,
/**
 * Unset when the room is gone or the caller is not in it.
 */
title?: string, askedBy: Handle, turns: number, input: number, output: number, estimated: boolean, };

export type UsageReport = { rows: Array<UsageRow>, };

/**
 * The protocol that a provider speaks.
 */
export type ProviderKind = "openai" | "responses" | "anthropic" | "acp" | "copilot";

/**
 * Creates or replaces a provider.
 */
export type ProviderSettings = { kind: ProviderKind,
/**
 * Not for an agent.
 */
baseUrl?: string,
/**
 * For an agent, its name in the operator's config.
 */
agent?: string,
/**
 * Empty leaves the choice to an agent.
 */
model: string,
/**
 * The agent uses the server machine's own sign-in, in place of a shared key.
 */
machineSignIn?: boolean,
/**
 * The shared key, for rooms with no owner.
 */
secret?: string,
/**
 * Without `secret`, keeps the stored shared key instead of removing it.
 */
keepSecret?: boolean,
/**
 * Headers for every request, which are kept as secrets. `{key}` in a value stands for the key
 * that pays. An empty value keeps the stored one, and unset keeps all, on the same host.
 */
headers?: { [key in string]: string },
/**
 * Query parameters for every request, by the same rules as `headers`.
 */
query?: { [key in string]: string },
/**
 * Unset: the endpoint is asked before the first turn.
 */
contextTokens?: number,
/**
 * Makes this the provider of rooms that name none.
 */
default?: boolean,
/**
 * A member who signs in with GitHub gets that sign-in's token as their key here.
 */
githubSignIn?: boolean,
/**
 * The models and efforts that rooms may choose unless they bring a key. Unset: any.
 */
allowance?: Allowance,
/**
 * The shared key's daily budget. Unset: as it was. `{}` removes it.
 */
budget?: SharedBudget,
/**
 * Agrees that a move to another scheme, host, port or agent deletes members' keys.
 */
deleteKeys?: boolean, };

/**
 * A provider as every account sees it, so that members know where their key would go.
 */
export type Provider = { name: ProviderName, kind: ProviderKind, baseUrl: string, model: string,
/**
 * The size that an admin set.
 */
contextTokens?: number,
/**
 * The size in use, where that was found out: none was set, or the endpoint reads less.
 */
foundContextTokens?: number,
/**
 * The names of its extra headers. Their values are never shown.
 */
headerNames?: Array<string>,
/**
 * The same for its extra query parameters.
 */
queryNames?: Array<string>,
/**
 * Set for an agent, whose `base_url` is empty.
 */
agent?: string,
/**
 * A shared key is stored, or the machine's sign-in serves as one.
 */
hasSharedKey: boolean, machineSignIn?: boolean, default: boolean, githubSignIn: boolean, allowance?: Allowance, budget?: SharedBudget, };

export type ProviderList = { providers: Array<Provider>, };

/**
 * An endpoint to try before it is stored.
 */
export type EndpointCheck = { kind: ProviderKind, baseUrl: string,
/**
 * Needed by the connection test.
 */
model?: string, secret?: string,
/**
 * As in a provider's settings.
 */
headers?: { [key in string]: string }, query?: { [key in string]: string }, contextTokens?: number,
/**
 * Uses this provider's secrets for those that are not given, if its host is the same.
 */
provider?: ProviderName, };

export type ModelInfo = { id: string, contextTokens?: number,
/**
 * The efforts that it takes. Unset: the provider does not say.
 */
efforts?: Array<Effort>, };

/**
 * The models that an endpoint lists.
 */
export type ModelList = {
/**
 * The form of the address that answered, which is the one to store.
 */
baseUrl: string, models: Array<ModelInfo>, };

/**
 * The result of a connection test that the model answered.
 */
export type ConnectionReport = {
/**
 * The start of what the model wrote.
 */
reply: string,
/**
 * Milliseconds until its first output.
 */
took: number,
/**
 * An edit that the model was asked to make landed.
 */
toolCall: boolean,
/**
 * What went wrong, if it got most of the edits wrong.
 */
toolProblem?: string,
/**
 * How it edits best. Unset: no edit landed.
 */
toolUse?: ToolUse, };

/**
 * How the Planner gets a model to edit the plan. Planroom finds this out by itself.
 */
export type ToolUse = "native" | "constrained";

/**
 * How hard a model thinks before it answers, from least to most.
 */
export type Effort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

/**
 * How much of a model's context is taken, in tokens.
 */
export type ContextFill = { used: number, size: number, };

/**
 * A room's model and effort. What is unset is left to the provider.
 */
export type ModelChoice = { model?: string, effort?: Effort, };

export type PlannerSettings = { choice: ModelChoice, instructions: string,
/**
 * As of the model's latest answer in this room.
 */
context?: ContextFill, };

export type Instructions = {
/**
 * Empty removes them.
 */
text: string, };

/**
 * What a room's provider lists now, to the key that the caller's next request would run on.
 */
export type RoomModels = { models: Array<ModelInfo>, payer: Payer,
/**
 * What the caller may choose on that key. Unset: anything.
 */
allowance?: Allowance, };

/**
 * What others may choose on someone's key. The provider's own model and effort are always allowed.
 */
export type Allowance = {
/**
 * Unset: any model.
 */
models?: Array<string>,
/**
 * Unset: any effort.
 */
maxEffort?: Effort, };

/**
 * An agent in the operator's config. Its command is never shown.
 */
export type AgentInfo = { name: string, kind: ProviderKind,
/**
 * A key can be passed to it.
 */
takesKey: boolean,
/**
 * That key is a GitHub token.
 */
takesGithubToken: boolean,
/**
 * A provider may use the server machine's own sign-in as its shared key.
 */
machineSignIn: boolean,
/**
 * Its own file and shell tools may be used, under approvals.
 */
ownTools: boolean, };

export type AgentList = { agents: Array<AgentInfo>, };

/**
 * What to try an agent with, before a provider is stored.
 */
export type AgentTrial = { model?: string, secret?: string,
/**
 * Without `secret`, uses this provider's shared key, if it is for the same agent.
 */
provider?: ProviderName, machineSignIn?: boolean, };

/**
 * What is wrong with a provider.
 */
export type Problem = "notInstalled" | "tooOld" | "signedOut" | "unreachable" | "failed";

/**
 * The outcome of asking a provider for a few words.
 */
export type ProviderCheck = {
/**
 * Unset: it answered, and a model also edited a plan.
 */
problem?: Problem,
/**
 * The start of its answer, or the problem's cause.
 */
message: string,
/**
 * How a model edits best.
 */
toolUse?: ToolUse,
/**
 * An agent's version.
 */
version?: string,
/**
 * The models that an agent offers.
 */
models: Array<ModelInfo>, };

/**
 * What an outside agent remembers of a room.
 */
export type AgentSessionState = {
/**
 * Unset: the next turn starts a new one.
 */
session?: AgentSession, };

export type AgentSession = {
/**
 * Planroom's id for it, not the agent's.
 */
id: string, started: number, used: number, };

/**
 * An account that has a display name. Names are not unique, so show the handle beside one.
 */
export type Named = { handle: Handle, displayName: string, };

export type NameList = { names: Array<Named>, };

export type NameChange = {
/**
 * Empty removes the name.
 */
displayName: string, };

/**
 * The account for someone's first sign-in through an outside service: as suggested, or as chosen.
 */
export type Newcomer = { handle: Handle, displayName?: string, };

export type Welcome = {
/**
 * The app's path that the sign-in was to come back to.
 */
next: string, };

/**
 * A new link for choosing a password, which is shown this once.
 */
export type CreatedPasswordLink = { token: string,
/**
 * The link to hand over: `/reset-password#TOKEN` under the server's address.
 */
url: string, expiresAt: number, };

export type PasswordLinkToken = { token: string, };

/**
 * Whose password a link sets.
 */
export type PasswordLinkPreview = { handle: Handle, };

export type PasswordReset = { token: string, password: string, };

/**
 * What a visitor may know before signing in.
 */
export type Instance = { version: string,
/**
 * There is no admin yet: the server's output holds a set-up link.
 */
needsSetup: boolean,
/**
 * Only the server's own machine can reach it, so a link is of no use to others.
 */
loopbackOnly: boolean,
/**
 * Ways to sign in besides a password.
 */
signIn: Array<SignInOption>,
/**
 * It sends email.
 */
mail: boolean, };

export type SignInMethod = "oidc" | "github";

export type SignInOption = { method: SignInMethod, label: string, };

/**
 * Starts a sign-in at an outside service.
 */
export type SignInStart = {
/**
 * The app's path to come back to.
 */
next?: string,
/**
 * An invite's token, which lets a newcomer have an account.
 */
invite?: string,
/**
 * Adds the outside identity to the account that is signed in.
 */
link?: boolean, };

export type SignInRedirect = { url: string, };

/**
 * Makes the first admin.
 */
export type Setup = { token: string, handle: Handle, password: string, };

export type SignIn = { handle: string, password: string, };

export type User = { handle: Handle, displayName?: string, admin: boolean,
/**
 * Not in the team: it has only the rooms that it was let into.
 */
guest: boolean, disabled: boolean, hasPassword: boolean,
/**
 * The outside services through which this account signs in.
 */
identities: Array<SignInMethod>, createdAt: number, };

export type UserList = { users: Array<User>, };

export type NewUser = { handle: Handle, password?: string, admin?: boolean, };

/**
 * Changes what it names.
 */
export type UserChange = { admin?: boolean, disabled?: boolean,
/**
 * `false` adds a guest to the team, as making it an admin does.
 */
guest?: boolean, };

export type PasswordChange = {
/**
 * Needed when the account has a password.
 */
current?: string, password: string, };

/**
 * A browser that is signed in.
 */
export type Session = { id: TokenId,
/**
 * The session that asked for this list.
 */
current: boolean, userAgent: string, address: string, createdAt: number, usedAt: number, expiresAt: number, };

export type SessionList = { sessions: Array<Session>, };

export type NewToken = { name: string, expiresAt?: number, readOnly?: boolean,
/**
 * The only rooms that it reaches. It cannot manage them. Unset: all that its account can.
 */
rooms?: Array<RoomId>, };

/**
 * A new API token with its secret, which is shown this once.
 */
export type CreatedToken = { id: TokenId, token: string, };

export type ApiToken = { id: TokenId, name: string, readOnly: boolean,
/**
 * Set if it reaches only these.
 */
rooms?: Array<RoomId>, createdAt: number, usedAt?: number, expiresAt?: number, };

export type TokenList = { tokens: Array<ApiToken>, };

/**
 * One change of access or of a key.
 */
export type AuditEvent = { id: number, ts: number,
/**
 * Unset when the operator or the server itself acted.
 */
actor?: Handle,
/**
 * Such as `member.removed`.
 */
action: string, room?: RoomId,
/**
 * What was changed, in a few words.
 */
detail: string, };

/**
 * Part of the audit log, newest event first.
 */
export type AuditPage = { events: Array<AuditEvent>, more: boolean, };

export const limits = {
  MESSAGE_BYTES: 65536,
  QUEUE_LENGTH: 20,
  REQUESTS_IN_FLIGHT: 20,
  PAGE_ENTRIES: 100,
  PLAN_BYTES: 1048576,
  INSTRUCTION_CHARS: 4000,
  MESSAGE_ATTACHMENTS: 8,
  ATTACHMENT_BYTES: 8388608,
  MESSAGE_REFERENCES: 10,
  REVIEWERS: 50,
  REVIEW_NOTE_CHARS: 2000,
  REVIEW_SECTIONS: 20,
  REASON_CHARS: 500,
  BRIEF_CHARS: 4096,
  PLAN_TASKS: 2000,
  TASK_NOTE_CHARS: 2000,
  TASK_LINK_CHARS: 2048,
  DELIVERY_DAYS: 7,
  DENIAL_CHARS: 500,
  PAGE_APPROVALS: 20,
  UNREAD_COUNT: 100,
  INBOX_ITEMS: 100,
  SEARCH_CHARS: 200,
  TITLE_CHARS: 120,
  NAME_CHARS: 39,
  INVITE_SECONDS: 604800,
  INVITE_SECONDS_MAX: 2592000,
  PASSWORD_CHARS_MIN: 8,
  USAGE_DAYS: 366,
  REMARK_CHARS: 2000,
  QUOTE_CHARS: 2000,
  SUGGESTION_CHARS: 4000,
  ANSWER_CHARS: 700,
} as const;

export const close = {
  RESTART: 1012,
  TRY_AGAIN: 1013,
  ACCESS_WITHDRAWN: 4403,
  ROOM_DELETED: 4404,
  UPDATE_REFUSED: 4400,
  UPDATE_TOO_LARGE: 4413,
} as const;

export const keyForms = [
  ["an Anthropic key","(?:^|[^A-Za-z0-9])sk-ant-[A-Za-z0-9_-]{20}"],
  ["an OpenRouter key","(?:^|[^A-Za-z0-9])sk-or-[A-Za-z0-9_-]{20}"],
  ["an API key","(?:^|[^A-Za-z0-9])sk-(?:[a-z]+-[A-Za-z0-9_-]{40}|[A-Za-z0-9_]{20})"],
  ["a Google API key","(?:^|[^A-Za-z0-9])AIza[A-Za-z0-9_-]{35}"],
  ["a Groq key","(?:^|[^A-Za-z0-9])gsk_[A-Za-z0-9]{40}"],
  ["a Hugging Face token","(?:^|[^A-Za-z0-9])hf_[A-Za-z0-9]{30}"],
  ["an AWS access key","(?:^|[^A-Za-z0-9])A[KS]IA[A-Z0-9]{16}(?:$|[^A-Za-z0-9])"],
  ["a GitHub token","(?:^|[^A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_[A-Za-z0-9_]{40})"],
  ["a GitLab token","(?:^|[^A-Za-z0-9])glpat-[A-Za-z0-9_-]{20}"],
  ["a Slack token","(?:^|[^A-Za-z0-9])xox[abeprs]-[0-9][A-Za-z0-9-]{20}"],
  ["a Stripe key","(?:^|[^A-Za-z0-9])[rs]k_live_[A-Za-z0-9]{20}"],
  ["an npm token","(?:^|[^A-Za-z0-9])npm_[A-Za-z0-9]{36}"],
  ["a webhook's secret","(?:^|[^A-Za-z0-9])whsec_[A-Za-z0-9+/]{30}"],
  ["a Planroom token","(?:^|[^A-Za-z0-9])pr[pst]_[A-Za-z0-9_-]{43}"],
  ["a private key","(?:^|[^A-Za-z0-9])BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"],
] as const;
