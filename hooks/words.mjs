// What the shim must be able to say while te does not answer. A notice's first line stands alone.
import { languageOf } from './settings.mjs'

/** @typedef {'missing' | 'missingWithBudget' | 'silentWithBudget' | 'held' | 'noAnswer' | 'description'} Message */

/** @type {Record<'en' | 'zh', Record<Message, string>>} */
export const WORDS = {
  en: {
    missing: 'te cannot be started.\nDSH runs without it and no budget is enforced. Install te again.',
    missingWithBudget:
      'te cannot be started.\nSo your budget cannot be checked, and this run stops. Install te again, or unset the TE_BUDGET_ variables.',
    silentWithBudget:
      'te does not answer.\nSo your budget cannot be checked, and this turn stops. Run `te doctor` in a terminal. To go on with no budget, start DSH with TE_DISABLE=1.',
    held: 'Prompt held: say “go on” later\nThe model has not seen it. It stays in this chat, even if DSH restarts. Once the budget allows, send any message, such as “go on”, and the model gets it too.',
    noAnswer: 'te did not answer. Run `te doctor` in a terminal.',
    description: "This session's cost, and what te changed in it",
  },
  zh: {
    missing: '无法启动 te。\nDSH 将在没有 te 的情况下运行，预算不会生效。请重新安装 te。',
    missingWithBudget: '无法启动 te。\n因此无法检查预算，本次运行已停止。请重新安装 te，或取消 TE_BUDGET_ 环境变量。',
    silentWithBudget:
      'te 没有响应。\n因此无法检查预算，本轮已停止。请在终端运行 `te doctor`。如需不受预算限制继续，请以 TE_DISABLE=1 启动 DSH。',
    held: '提示词已暂存，稍后发“继续”\n模型还没有看到它。它会留在本会话中，重启 DSH 也不会丢失。预算允许后，发送任意消息（例如“继续”），模型会一并收到。',
    noAnswer: 'te 没有响应。请在终端运行 `te doctor`。',
    description: '本会话的费用，以及 te 做了哪些改动',
  },
}

/**
 * @param {import('./variables.mjs').Variables} variables
 * @param {Message} message
 */
export function say(variables, message) {
  return WORDS[/^zh/i.test(languageOf(variables)) ? 'zh' : 'en'][message]
}
