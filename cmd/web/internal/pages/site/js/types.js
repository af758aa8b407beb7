// What the server sends. Its Go types say what each field means.

/** @typedef {{input_tokens: number, output_tokens: number, cached_tokens?: number, cost?: number}} Usage */
/** @typedef {{path: string, action: string, from?: string, text: string}} Diff */
/** @typedef {{file: string, name: string, mime: string}} Attachment */
/** @typedef {{verb: string, subject: string, replaced?: string, state: string, status?: number, notices?: string, diffs?: Diff[]}} Call */
/**
 * @typedef {object} Item
 * @property {string} id
 * @property {string} [kind]
 * @property {string} [text]
 * @property {string} [html]
 * @property {string} [final]
 * @property {boolean} [live]
 * @property {boolean} [cut]
 * @property {boolean} [shortened]
 * @property {boolean} [ends]
 * @property {string} [model]
 * @property {Usage} [usage]
 * @property {Attachment[]} [attachments]
 * @property {Call} [call]
 */
/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} about
 * @property {string} question
 * @property {string} [subject]
 * @property {string} exact
 * @property {string} [subagent]
 * @property {Diff[]} diffs
 * @property {{answer: string, label: string}[]} [choices]
 */
/** @typedef {{id: string, text: string, attachments: string[], queued: boolean, failed: boolean}} Pending */
/** @typedef {{error: string, code: number}} Failure */
/**
 * @typedef {object} State
 * @property {string} workspace
 * @property {string} parent
 * @property {string} kept_model
 * @property {{text: string, done?: boolean}[]} plan
 * @property {string[]} turns
 * @property {boolean} undone
 * @property {boolean} unfinished
 * @property {Usage} usage
 * @property {number} unpriced
 * @property {number} context_used
 * @property {boolean} running
 * @property {boolean} warm
 * @property {boolean} elsewhere
 * @property {string} model
 * @property {string} mode
 * @property {number} context
 * @property {Question | null} question
 * @property {Pending[]} pending
 * @property {{name: string, command?: string}[]} jobs
 * @property {string[]} notices
 * @property {{attempt: number, wait: number, error: string} | null} retry
 * @property {Failure | null} failure
 */
/** @typedef {{state?: State, items?: Item[], keep: number, earlier: boolean, error?: string}} Update */
/** @typedef {{name: string, title: string, updated: string, excerpt?: string, values?: Record<string, string>}} Listing */
/** @typedef {{text: string, attachments: {name: string, data?: string}[]}} Message */
/** @typedef {{path: string, wide: boolean}} Place */
/** @typedef {{name: string, model: string, needs_key: boolean}} Provider */
/** @typedef {{workspace: Place, providers: Provider[], modes: {name: string, meaning: string}[], features: {name: string, meaning: string, on: boolean}[]}} Start */
/** @typedef {{id: string, context?: number, embeds?: boolean, price?: {input: number, output: number}}} Model */
/** @typedef {{entries: {name: string, folder?: boolean, link?: boolean}[], more: number}} Folder */

export {};
