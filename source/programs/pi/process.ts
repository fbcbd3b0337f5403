import type {ProcessTraits} from '../../processes/by-folder/observer.ts';

/** pi is a Node that sets its own title, and macOS may report it under either name. */
export const processTraits: ProcessTraits = {name: /^pi$/, script: /^pi$/};
