export const ADDRESS = process.env.LEADSHOT_SERVER ?? "127.0.0.1:50051";
// Timeout headers take whole numbers, and 0 has already passed.
export const DEADLINE_MS = Math.ceil(Number(process.env.LEADSHOT_TIMEOUT ?? 1) * 1000);
