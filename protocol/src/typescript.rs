//! Generates the browser's copy of the wire types, and fails when it is stale.
//!
//! Only this test derives `TS`, which would be most of the crate's code in a release.

use std::{env, fs};

use ts_rs::{Config, TS};

use crate::*;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../web/src/protocol/generated.ts");

macro_rules! types {
    ($($name:ident),* $(,)?) => {{
        let config = Config::new().with_large_int("number");
        [$(format!("{}export {}\n", $name::docs().unwrap_or_default(), $name::decl(&config))),*]
    }};
}

macro_rules! constants {
    ($module:ident: $($name:ident),* $(,)?) => {{
        let fields = [$(format!("  {}: {},\n", stringify!($name), $module::$name)),*].concat();
        format!("export const {} = {{\n{fields}}} as const;\n", stringify!($module))
    }};
}

fn generate() -> String {
    let types = types! {
        RoomId, TurnId, InviteId, TokenId, EntryId, RequestId, Handle, ProviderName,
        Code, Refusal,
        Entry, Author, Destination, Activity, ActivityStatus, Receipt, Payer, Usage, Ending,
        Reaction, MessageEdit,
        Request, Message, Abort, Reply, Sent, Broadcast, Topic, History, TurnState, Waiting,
        Retried, ApprovalId, Proposal, Detail, Permission, PermissionState, Approval, ApprovalList,
        ApprovalAnswer, Ruling, SessionGrant, GrantList,
        McpServer, McpState, McpTool, McpServerList,
        Role, Member, RoomInfo, RoomSummary, RoomList, NewRoom, CreatedRoom, RoomChange,
        RoleChange, EntryPage, Stage, RoomState, RoomNews,
        NewInvite, Invite, CreatedInvite, InviteList, InviteToken, InvitePreview, InviteAcceptance,
        NewTeamInvite, TeamInvite, CreatedTeamInvite, TeamInviteList, TeamAccess, OpenRoom,
        OpenRoomList, RoomDoor, AccessRequest, AccessRequestList, OrphanedRoom, OrphanedRoomList,
        NewRoomAdmin,
        Revision, RevisionCause, RevisionList, RevisionText, PlanDiff, Hunk, DiffLine, LineKind,
        TurnChanges, LeftAlone, LeftChange, Revised, LastSeen,
        Suggestion, Surroundings,
        Thread, Comment, Anchor, CharacterId, Passage, Resolution, ThreadList, NewThread, NewReply,
        CreatedComment, Acceptance, PlannerAnswer,
        Decision, DecisionOrigin, Progress, Retirement, DecisionList, NewDecision, Application,
        Question, QuestionList, Choice, MemberPick, Answer, Answers,
        Reference, ReferenceList, ResolvedReference, ReferenceSource,
        PlanPicture,
        Task, TaskState, TaskClaim, TaskList, NewClaim, Claimed, TaskChange,
        RoomCheck, PlanCheck, CheckState, Finding, FindingKind, CitedChange, CitedChangeList,
        Attachment, AttachmentId, AttachmentContent, Summary, SummaryState, Compaction,
        SignOff, Reviewer, Review, Verdict, NewReviewers, ReviewCopy, NewReview,
        Objection, Overruled, PlanSection, PlanSectionList, ReviewChanges,
        WorkspaceId, WorkspaceSource, RepositorySource, NewWorkspace, WorkspaceChange,
        RoomWorkspace, WorkspaceInfo, WorkspaceOffers, WorkspaceFile, NewGitHubToken,
        GitHubTokenStatus, CodespaceList, Codespace,
        ReadMark, NewReadMark, Unread, UnreadList, InboxKind, InboxItem, Inbox, AccountFrame,
        SearchKind, SearchOrder, SearchRequest, SnippetPiece, SearchHit, SearchPage,
        WebhookId, WebhookEvent, Webhook, WebhookList, NewWebhook, CreatedWebhook, WebhookChange,
        WebhookDelivery, DeliveryState, DeliveryPage, WebhookPayload, WebhookNews, WebhookRoom,
        Seen, MailTopic, MailSettings, MailChange, NewMailAddress, MailToken, MailedInvite,
        ForgottenPassword, ChannelFormat, Channel, RoomChannel, NewChannel, ChannelHosts,
        MachineState, MachineStatus, RoomMachine,
        NewResearch, Research, ResearchState, ResearchList, ResearchDocument, ResearchSource,
        Owner, Terms, Spent, NewCredential, CredentialChange, Credential, RoomName, CredentialList,
        NewTerms, RoomFunding, PausedLoan, KeyState, SharedBudget, SharedSpending,
        UsageScope, UsageRow, UsageReport,
        ProviderKind, ProviderSettings, Provider, ProviderList, EndpointCheck, ModelInfo,
        ModelList, ConnectionReport, ToolUse,
        Effort, ContextFill, ModelChoice, PlannerSettings, Instructions, RoomModels, Allowance,
        AgentInfo, AgentList, AgentTrial, Problem, ProviderCheck, AgentSessionState, AgentSession,
        Named, NameList, NameChange, Newcomer, Welcome,
        CreatedPasswordLink, PasswordLinkToken, PasswordLinkPreview, PasswordReset,
        Instance, SignInMethod, SignInOption, SignInStart, SignInRedirect, Setup, SignIn, User,
        UserList, NewUser, UserChange, PasswordChange, Session, SessionList, NewToken,
        CreatedToken, ApiToken, TokenList, AuditEvent, AuditPage,
    };
    let limits = constants! {
        limits: MESSAGE_BYTES, QUEUE_LENGTH, REQUESTS_IN_FLIGHT, PAGE_ENTRIES, PLAN_BYTES,
        INSTRUCTION_CHARS,
        MESSAGE_ATTACHMENTS, ATTACHMENT_BYTES,
        MESSAGE_REFERENCES, REVIEWERS, REVIEW_NOTE_CHARS, REVIEW_SECTIONS, REASON_CHARS,
        BRIEF_CHARS,
        PLAN_TASKS, TASK_NOTE_CHARS, TASK_LINK_CHARS,
        DELIVERY_DAYS,
        DENIAL_CHARS, PAGE_APPROVALS,
        UNREAD_COUNT, INBOX_ITEMS, SEARCH_CHARS,
        TITLE_CHARS, NAME_CHARS, INVITE_SECONDS, INVITE_SECONDS_MAX, PASSWORD_CHARS_MIN,
        USAGE_DAYS, REMARK_CHARS, QUOTE_CHARS, SUGGESTION_CHARS, ANSWER_CHARS,
    };
    let close = constants! {
        close: RESTART, TRY_AGAIN, ACCESS_WITHDRAWN, ROOM_DELETED, UPDATE_REFUSED, UPDATE_TOO_LARGE,
    };
    let forms = key_forms::FORMS.map(|(name, form)| {
        format!("  {},\n", serde_json::json!([name, format!("{}{form}", key_forms::START)]))
    });
    let forms = format!("export const keyForms = [\n{}] as const;\n", forms.concat());
    let header = "// Generated from the protocol crate by `UPDATE_GENERATED=1 cargo test`.\n";
    [header, &types.join("\n"), &limits, &close, &forms].join("\n").replace(" \n", "\n")
}

#[test]
fn the_generated_typescript_is_fresh() {
    let fresh = generate();
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(PATH, &fresh).unwrap();
    }
    let stored = fs::read_to_string(PATH).unwrap();
    assert!(stored == fresh, "run `UPDATE_GENERATED=1 cargo test -p planroom-protocol`");
}
