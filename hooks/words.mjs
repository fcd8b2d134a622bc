// What the shim must say by itself, because te does not answer.

/** @typedef {'missing' | 'missingWithBudget' | 'silentWithBudget' | 'noAnswer' | 'description'} Message */

/** @type {Record<'en' | 'zh', Record<Message, string>>} */
export const WORDS = {
  en: {
    missing: 'te cannot be started, so DSH runs without it and no budget is enforced. Install te again.',
    missingWithBudget:
      'te cannot be started, so your budget cannot be checked and this run stops. Install te again, or unset the TE_BUDGET_ variables.',
    silentWithBudget:
      'te does not answer, so your budget cannot be checked and this turn stops. Run `te doctor`. To go on with no budget, start DSH with TE_DISABLE=1.',
    noAnswer: 'te did not answer. Run `te doctor` in a terminal.',
    description: "This session's cost, and what te changed in it",
  },
  zh: {
    missing: '无法启动 te，DSH 将在没有 te 的情况下运行，预算不会生效。请重新安装 te。',
    missingWithBudget: '无法启动 te，因此无法检查预算，本次运行已停止。请重新安装 te，或取消 TE_BUDGET_ 环境变量。',
    silentWithBudget:
      'te 没有响应，因此无法检查预算，本轮已停止。请运行 `te doctor`。如需不受预算限制继续，请以 TE_DISABLE=1 启动 DSH。',
    noAnswer: 'te 没有响应。请在终端运行 `te doctor`。',
    description: '本会话的费用，以及 te 做了哪些改动',
  },
}

/**
 * @param {import('./variables.mjs').Variables} variables
 * @param {Message} message
 */
export function say(variables, message) {
  const chosen = variables.TE_LANGUAGE?.replace(/^auto$/i, '') || variables.TE_WINDOW_LANGUAGE
  const language = chosen || variables.LC_ALL || variables.LANG || Intl.DateTimeFormat().resolvedOptions().locale
  return WORDS[/^zh/i.test(language) ? 'zh' : 'en'][message]
}
