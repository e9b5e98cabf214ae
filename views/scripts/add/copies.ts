// What pages and the service worker agree on: each offline copy of an add page has a cache of its own.

export const addPage = (hotel: string) => `/hotels/${hotel}/add`;

export const copyName = (user: string, hotel: string) => `add ${user} ${hotel}`;

export interface Copy {
  name: string;
  user: string;
  hotel: string;
}

/** The copies that this browser has, oldest first. */
export async function copies(): Promise<Copy[]> {
  return (await caches.keys()).flatMap((name) => {
    const [kind, user, hotel] = name.split(" ");
    return kind === "add" && user && hotel ? [{ name, user, hotel }] : [];
  });
}

/** Deletes every copy, or all but one person's. Entries are not in them, and stay. */
export async function dropCopies(exceptOf?: string): Promise<void> {
  for (const { name, user } of await copies()) if (user !== exceptOf) await caches.delete(name);
}
