/** The IndexedDB database of guests' enquiries. Saved entries outlive this script, so it never changes. */
export const database = "hotelierkit";
