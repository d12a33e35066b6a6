// What the composer and the transcript understand, for /help and the sheet of shortcuts.

export const MESSAGE_KEYS = [
  { keys: "Enter", label: "Send" },
  { keys: "Shift-Enter", label: "Start a new line" },
  { keys: "@", label: "Mention a member or the Planner" },
  { keys: "#", label: "Reference a plan or research" },
  { keys: "/", label: "Run a command" },
  { keys: "↑", label: "Edit your last message" },
  { keys: "Escape", label: "Cancel a reply or an edit" },
];

export const TRANSCRIPT_KEYS = [
  { keys: "↑", label: "Previous message" },
  { keys: "↓", label: "Next message" },
  { keys: "Tab", label: "Reach its actions" },
];
