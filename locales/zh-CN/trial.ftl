expects-effort = off（不设置）、none（不推理）、minimal、low、medium、high、xhigh 或 max

trial-none = 没有可显示的试验。可用 `{ $te } trial start effort=low` 开始一个。
trial-none-running = 没有正在进行的试验
trial-already = { $name } 的试验从 { $since } 起仍在进行；请先用 `{ $te } trial stop` 结束
trial-not-installed = te 尚未安装到 DSH，没有会话能参与试验；请运行 `{ $te } install`
trial-started = 从现在起，一半的新会话（{ $place }）将使用 { $name }。用 `{ $te } trial` 查看结果。
trial-started-holding-out = 从现在起，一半的新会话（{ $place }）将不使用 te，预算仍然有效。用 `{ $te } trial` 查看结果。
trial-forecast = 要看出 { $saving } 的节省，大约需要 { $sessions } 个{ $long ->
        [true] 长到可以压缩的会话
       *[false] 会话
    }。
trial-forecast-pace = 最近 { $days } 天你有 { $past } 个这样且有价格的会话，预计约 { $time }后能有结论。
trial-forecast-no-pace = 最近 { $days } 天你没有这样且有价格的会话，因此无法估计需要多久。
trial-forecast-sooner = 用任务列表能更快得到结论，见 `{ $te } trial run --help`。
trial-days = { $count } 天
trial-weeks = { $count } 周
trial-months = { $count } 个月
trial-years = { $count } 年
trial-distiller = { $key } 不能这样试验：它改变的是提炼模型，而提炼模型为整个仓库学习，两组都会受影响
trial-no-value = { $word } 不是 KEY=VALUE 的形式
trial-key-twice = { $key } 给了两次；一次试验只拿一个值和当前值比较
trial-key-barred = { $key } 不能用于试验：它在两组中保持一致。要试验 te 本身，不给任何设置即可
trial-in-force = { $key } 已经是 { $value }，两组将没有区别；请给出要与之比较的值{ $key ->
        [effort] （不推理请写 none）
        [subagent_effort] （不推理请写 none）
       *[other] {""}
    }

trial-title = { $name } 的试验，{ $place }，始于 { $from }
trial-title-stopped = { $name } 的试验，{ $from } 至 { $to }
trial-title-exported = { $name } 的试验，{ $place }，来自导出文件
trial-title-tasks = { $name } 的试验，{ $count } 个任务，提交 { $commit }，{ $from }
trial-too-early = 现在下结论还太早。大约再有 { $more } 个{ $long ->
        [true] 长会话
       *[false] 会话
    }，就能看出 { $saving } 的节省。
trial-stopped = { $name } 的试验已结束。新会话将按你的设置运行。
trial-stopped-early = 试验结束时还分不出两组的差别。
trial-cheaper = 实测：使用 { $name } 后{ $long ->
        [true] ，长会话从可以压缩时起的
       *[false] 会话
    }费用更低。
trial-dearer = 实测：使用 { $name } 后{ $long ->
        [true] ，长会话从可以压缩时起的
       *[false] 会话
    }费用更高。
trial-mixed = 实测：使用 { $name } 后，典型会话的费用和平均费用变化方向相反。
trial-alike = 实测：使用 { $name } 后，典型会话的费用变化不超过 { $within }。
trial-unpriced = 无法下结论：免费、没有价格或未报告用量的会话太多。可用 `{ $te } prices` 查看是哪些模型。
trial-never-in-play = { $name } 从未起作用，因此这些数字不能说明它的效果。
trial-idle-facts = 没有会话用到学到的事实。
trial-idle-tools = 没有工具被隐藏。
trial-idle-guard = 从未发现循环。
trial-idle-judge = 评判模型从未被调用。
trial-idle-compaction = 没有会话被压缩。
trial-idle-route = 没有请求用上该模型或推理等级，或者另一组本来就在用。
trial-from-point = 会话从可以压缩的那一刻起计入，因此变化是相对于此后的费用，而不是整个账单。有 { $count } 个会话没有达到这一长度。
trial-finding = { $what }：{ $change }（{ $interval }）。
trial-open = { $what }：运行次数太少，还分不出两组的差别。
trial-unfinished = 尚未完成：还剩 { $count } 次运行，再次执行同一条 `{ $te } trial run` 即可继续。
trial-left-out = 有 { $count } 个会话免费或没有价格，未计入。
trial-untreated = 有 { $count } 个会话没有用上试验的推理等级或模型，但仍然计入。DSH 中的选择优先，模型也可能不支持该值。
trial-method = 费用按空闲时段价格计算。无论查看多少次，区间都成立。质量指标只反映日志中能看到的情况。
trial-method-tasks = 费用按空闲时段价格计算。区间只针对这些任务，且以结束时查看一次为前提。

trial-as-set = 当前设置
trial-without-te = 不用 te
trial-with-te = 使用 te
trial-change = 变化
trial-interval = 95% 区间
trial-too-few = 样本不足
trial-between = { $low } 至 { $high }
trial-points = { $points } 个百分点
trial-sessions = 会话数
trial-prompts = 提问数
trial-typical = 典型会话
trial-per-session = 每个会话的费用
trial-per-prompt = 每次提问的费用
trial-failing = 以检查失败结束的轮次
trial-interrupted = 被中断的轮次
trial-looped = 陷入循环的轮次
trial-steps = 每次提问的步数
trial-by-user = 按用户
trial-user = 用户
trial-runs = 运行次数
trial-per-run = 每次运行的费用
trial-pass-rate = 通过率
trial-task = 任务
trial-task-cell = { $cost }，通过 { $passes }/{ $runs }

tasks-fault = { $path } 第 { $line } 行：{ $cause }
tasks-too-large = { $path } 超过了任务列表 1 MiB 的上限
tasks-encoding = 不是 UTF-8 编码；请将文件另存为 UTF-8
tasks-syntax = { $cause }。任务列表是 TOML 格式：先写 [[task]]，再写 prompt = "…" 和 check = "…"
tasks-stray = 字符 { $character } 只能出现在引号内；空格、引号和等号请用英文半角输入
tasks-none = 没有任何 [[task]]
tasks-lacks = 这个任务缺少 { $field }
tasks-same-name = 已有另一个任务名为 { $name }
tasks-control = 这条命令含有控制字符；带反斜杠的命令请放在 '单引号' 中

trial-needs-terminal = 该命令需要确认且耗时较长，请在终端运行
trial-te-is-off = te 在这里已关闭或仅记录，两组将没有区别；可用 `{ $te } config show` 查看是在哪里设置的
trial-run-busy = 另一个 `{ $te } trial run` 正在运行
trial-no-dsh = PATH 中没有 dsh
trial-no-git = PATH 中没有 git
trial-git-failed = git 执行失败：{ $cause }
trial-no-commit = 任务需要从某个提交开始，但在 { $path } 中没有找到提交
trial-plan = 将运行 `dsh --profile headless` { $runs } 次：{ $tasks } 个任务，各 { $rounds } 遍。两组为：{ $control }；{ $treatment }。
trial-plan-copy = 每次都在 { $name }（提交 { $commit }）的临时副本中进行，不含未提交或被忽略的文件。
trial-plan-budget = 花费达到 { $budget } 即停止，目前已花费 { $spent }。套餐额度不计在内。
trial-plan-commands = 以下命令将以你的身份在副本中执行，不受 DSH 沙箱限制：
trial-ask = 开始吗？
trial-budget-spent = 已花费 { $spent }，预算为 { $budget }。已完成的部分会保留；要继续，请调高 --budget 后再次运行
trial-own-budget = 你的 { $key } 已用完。已完成的部分会保留，之后执行同一条命令即可继续
trial-interrupted-run = 已中断。已完成的部分会保留，执行同一条命令即可继续
trial-setup-failed = 任务 { $name } 的 setup 失败：{ $output }
trial-no-request = te 没有看到任务 { $name } 有任何得到回答的请求，因此不计入。DSH 的输出：{ $output }
trial-outage = 任务 { $name } 运行期间提供方出错，因此不计入，执行同一条命令即可继续。DSH 的输出：{ $output }
trial-no-price = 该模型没有价格，预算无法生效
trial-unmeasured = 本次运行中有请求没有价格或未报告用量，无法比较费用。详见 `{ $te } why last`
trial-needs-price = { $cause }；请用 `{ $te } prices set` 设置价格后再次运行
trial-run-gone = 启动本会话的 `{ $te } trial run` 已经结束，因此本会话也停止。
trial-run-untreated = 任务 { $task } 没有用上 { $name }：DSH 中的选择优先，模型也可能不支持该值。

help-trial = 在你自己的工作中，实测某个设置（或 te 本身）对费用和质量的影响
help-trial--by = 同时显示每个人各自的结果
help-trial-start = 让一半的新会话使用这些设置。不给设置时，让一半的新会话不使用 te
help-trial-start--settings = 例如 effort=low
help-trial-stop = 结束试验，并保留结果
help-trial-run = 在本仓库的临时副本中，把列表里的每个任务在两组中各跑一遍
help-trial-run--tasks = TOML 文件，列出提示词及各自的检查命令
help-trial-run--with = 要试验的设置。不给时试验 te 本身
help-trial-run--budget = 所有运行的总花费达到该金额即停止，例如 2usd
help-trial-run--repeat = 每个任务在每组中运行的次数
help-trial-run--timeout = setup、智能体或检查命令超过这么多分钟即终止
