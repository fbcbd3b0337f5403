// The commonest expectations. checks/checker.js describes their fields.
export const working = {state: 'working'};
export const yourTurn = {state: 'your_turn'};
export const idle = {state: 'idle'};
export const waiting = (reason, more) => ({state: 'waiting', reason, ...more});
