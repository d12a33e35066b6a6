// Names the browser's tab.

import { useEffect } from "react";

export function usePageTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · Planroom` : "Planroom";
  }, [title]);
}
