// Runs a search as it is typed, and gathers its pages.

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { api, asRefused, type Refused } from "../../api/client";
import { cache } from "../../api/query";
import { useSettled } from "../../base/ui/useSettled";
import type { SearchPage } from "../../protocol/generated";

/** Back shows every page that was loaded at once, and then reads them again. */
const KEPT_MS = 30 * 60_000;

export type Results = {
  /** Those of the search before stay until the new ones come. */
  found?: SearchPage;
  error?: Refused;
  pending: boolean;
  more: () => void;
  again: () => void;
};

/** `query` is the route's query string, or empty for no search. */
export function useResults(query: string): Results {
  const asked = useSettled(query);
  const { data, error, isFetching, fetchNextPage, refetch } = useInfiniteQuery(
    {
      queryKey: ["search", asked],
      queryFn: ({ pageParam: after }) =>
        api.get("/search", { ...Object.fromEntries(new URLSearchParams(asked)), after }),
      initialPageParam: undefined as string | undefined,
      getNextPageParam: (page) => page.next,
      enabled: asked !== "",
      placeholderData: keepPreviousData,
      gcTime: KEPT_MS,
    },
    cache,
  );
  const last = data?.pages.at(-1);
  return {
    found: data && last && { ...last, hits: data.pages.flatMap(({ hits }) => hits) },
    error: error ? asRefused(error) : undefined,
    pending: isFetching || asked !== query,
    more: () => fetchNextPage(),
    again: () => refetch(),
  };
}
