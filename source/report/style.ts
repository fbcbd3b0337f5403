export const style = `
:root {
	color-scheme: light dark;
	--page: #fff; --ink: #1c2128; --dim: #59636e; --rule: #d8dee4; --panel: #f5f7f9;
	--working: #4f9d7a; --stalled: #d9820b; --waiting: #2f74d0; --held: #8a4fd3;
	--critical: #cf222e; --turn: #8c959f;
}
@media screen and (prefers-color-scheme: dark) {
	:root {
		--page: #12161c; --ink: #e3e8ee; --dim: #9aa5b1; --rule: #303842; --panel: #1a2028;
		--working: #3f8f6c; --stalled: #f0a63a; --waiting: #62a3f5; --held: #b78af5;
		--critical: #ff7b72; --turn: #768390;
	}
}
body {
	max-width: 68rem; margin: 0 auto; padding: 2rem 1.25rem 4rem;
	background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
}
h1 { margin: 0; font-size: 1.7rem; }
h2 { margin: 2.4rem 0 .7rem; font-size: 1.2rem; }
h3 { margin: 1.4rem 0 .3rem; font-size: 1rem; }
p, li { overflow-wrap: anywhere; }
p { margin: .6rem 0; }
header > p { margin: .2rem 0; color: var(--dim); }
.remark { color: var(--dim); font-size: .87rem; }
ul { margin: .6rem 0; padding: 0; list-style: none; }
li { margin: .45rem 0; padding: .15rem 0 .15rem .8rem; border-left: 4px solid var(--rule); }
li.held { border-color: var(--held); }
li.critical { border-color: var(--critical); }
li.stalled { border-color: var(--stalled); }
li.waiting { border-color: var(--waiting); }
code {
	display: block; margin-top: .15rem; color: var(--dim);
	font: .78rem/1.4 ui-monospace, monospace; white-space: pre-wrap; user-select: all;
}
details { padding: .6rem 0; border-top: 1px solid var(--rule); }
section + details { margin-top: 2.4rem; }
summary { cursor: pointer; }
summary h2 { display: inline; font-size: 1rem; }
dl { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: .5rem; margin: 1.2rem 0 .8rem; }
dl div { padding: .6rem .8rem; border-radius: 6px; background: var(--panel); }
dt { font-size: .87rem; font-weight: 600; }
dd { margin: 0; font-size: .87rem; }
dd.amount { font-size: 1.7rem; font-weight: 600; line-height: 2.5rem; }
dd.words { color: var(--dim); font-size: 1rem; font-style: italic; line-height: 2.5rem; }
.chart { margin: 1rem 0 2.6rem; font-size: .8rem; print-color-adjust: exact; }
.chart strong { color: var(--ink); }
.chart figcaption i { display: inline-block; width: .8em; height: .8em; margin-right: .35em; }
.plot { position: relative; display: flex; height: 9rem; margin: 1rem 0 1.8rem 3.2rem; color: var(--dim); }
.level { position: absolute; left: 0; right: 0; border-top: 1px solid var(--rule); }
.level span { position: absolute; right: 100%; top: -.8em; padding-right: .4rem; }
.bar { position: relative; flex: 1; display: flex; flex-direction: column-reverse; align-items: center; }
.bar i { width: 76%; max-width: 4rem; min-height: 1px; }
.bar span { position: absolute; top: 100%; padding-top: .2rem; white-space: nowrap; }
i.working { background: var(--working); }
i.waiting { background: radial-gradient(var(--page) 15%, transparent 25%) 0 0 / 5px 5px, var(--waiting); }
i.stalled { background: repeating-linear-gradient(135deg, var(--stalled) 0 4px, var(--page) 4px 5px); }
i.held { background: var(--held); }
i.cost { background: var(--turn); }
@media (max-width: 44rem) {
	body { padding: 1.2rem 1rem 3rem; }
	h1 { font-size: 1.3rem; }
	dl { grid-auto-flow: row; grid-template-columns: 1fr 1fr; }
	dd.amount { font-size: 1.35rem; }
	.bar .minor { display: none; }
}
.wide { margin: .6rem 0; overflow-x: auto; }
table { border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums; }
th, td {
	padding: .3rem 1.3rem .3rem 0; border-bottom: 1px solid var(--rule);
	text-align: left; vertical-align: top; white-space: nowrap;
}
th:last-child, td:last-child { padding-right: 0; }
th { color: var(--dim); font-size: .8rem; font-weight: 600; }
.right { text-align: right; }
td.prose { min-width: 9rem; white-space: normal; overflow-wrap: anywhere; }
tr, li, figure { break-inside: avoid; }
h2, h3 { break-after: avoid; }
figure { margin: 0; }
figcaption { display: flex; flex-wrap: wrap; gap: .2rem 1.1rem; color: var(--dim); font-size: .87rem; }
figcaption svg { margin-right: .3rem; vertical-align: middle; }
.wide svg { display: block; width: 100%; min-width: 48rem; }
svg text { fill: var(--dim); font-size: 12px; }
svg .name { fill: var(--ink); text-anchor: end; }
svg .tick { text-anchor: middle; }
svg line { stroke: var(--rule); }
svg .lane { fill: var(--panel); }
svg .working { fill: var(--working); }
svg .your_turn { fill: var(--turn); }
svg .stalled { fill: url(#stalled); stroke: var(--stalled); }
svg .waiting { fill: url(#waiting); stroke: var(--waiting); }
svg .held { fill: var(--held); }
#stalled rect { fill: var(--stalled); }
#waiting rect { fill: var(--waiting); }
pattern path, pattern circle { fill: var(--page); opacity: .6; }
svg .mark { fill: var(--ink); stroke: var(--page); stroke-width: 1.5; paint-order: stroke; }
svg .finding { fill: var(--critical); }
svg .nudge { fill: var(--waiting); }
svg .model { fill: var(--page); stroke: var(--ink); stroke-width: 3; }
`;
