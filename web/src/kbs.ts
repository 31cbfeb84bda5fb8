import { usePolled } from "./hub";

const KBS = `query Kbs { kbs { name } }`;

/** The remote knowledge bases that the caller may read. */
export const useKbs = () => usePolled<{ kbs: { name: string }[] }>(KBS);
