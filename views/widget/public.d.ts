// Types for the script at /widget/v1.js. Copy this file anywhere that your tsconfig.json includes.

declare namespace HotelierKit {
  /** A list is a repeated field. Null and undefined are left out. */
  type Fields = Record<string, string | number | boolean | (string | number)[] | null | undefined>;

  type State = "sending" | "retrying" | "paused" | "delivered" | "refused";

  interface Progress {
    /** Whether the enquiry is stored in this browser and so outlives the tab. */
    saved: boolean;
    /** The same reference that the hotel will see. */
    reference: string;
    /** The truth about this state, for the guest, in the page's language. */
    message: string;
  }

  interface Request {
    /** The server's address. By default, where the script came from. */
    api?: string;
    /** The hotel's slug. */
    hotel: string;
    fields: Fields;
    /** Called on every change, also after a pause, when the network returns and the enquiry goes. */
    onState?(state: State, progress: Progress): void;
  }

  interface Result {
    /** "paused" is not confirmed, also after the guest has discarded it: it may have arrived. */
    outcome: "received" | "refused" | "paused";
    reference: string;
    /** A refusal's messages by field name. Those about no field are under "form". */
    errors: Record<string, string[]>;
  }

  /** What the hotelierkit: events carry. It holds no personal data. */
  interface EventDetail {
    hotel: string;
    reference: string;
    /** On hotelierkit:refused, the API's code for the reason. */
    code?: string;
  }

  interface Api {
    /**
     * Saves an enquiry and sends it until it is received or refused, or 15 minutes have passed.
     * Sending the same fields while they are pending tries them again and makes no second enquiry.
     */
    send(request: Request): Promise<Result>;
  }
}

interface Window {
  /** Undefined until the script has loaded. */
  HotelierKit?: HotelierKit.Api;
}

interface DocumentEventMap {
  "hotelierkit:queued": CustomEvent<HotelierKit.EventDetail>;
  "hotelierkit:delivered": CustomEvent<HotelierKit.EventDetail>;
  "hotelierkit:refused": CustomEvent<HotelierKit.EventDetail>;
}
