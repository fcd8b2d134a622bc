doctor-missed = 最近的日志显示：{ $what }
doctor-missed-remedy = 请重启 DSH 以加载最新的 shim。如果问题依旧，请升级 te，或检查是否有其他插件撤销了该效果。
doctor-too-old = { $what }：0.2 之前的 DSH 在会话开始时不会等待插件，因此 te 的 shim 不起作用
doctor-old-log = 最近的日志来自 DSH 0.1
doctor-upgrade-dsh = 请升级 DSH。它的日志仍会照常读取。
doctor-version-run = { $version }，te 的测试实际运行过该版本
doctor-version-read = { $version }，te 只依据文档适配，从未实际运行；测试运行的是 { $run }
doctor-version-unknown = { $version }，te 既未运行过，也没有该版本的资料；测试运行的是 { $run }
doctor-only-logs = 不在 PATH 中，但日志来自 0.2 或更高版本；te 的测试运行的是 { $run }
doctor-no-dsh = 不在 PATH 中，也还没有日志
doctor-set-home = 如果它的主目录在别处，请设置 DSH_HOME。
doctor-lacks = { $profile } 没有 { $name }：{ $without }
doctor-lacks-remedy = 其他功能不受影响。如果不是预设或插件移除了它，请升级 te。
without-tool-list = 改按日志中出现过的名称隐藏工具
without-tool-hiding = 无法隐藏任何工具
without-tool-adding = 无法隐藏任何工具，compact_at=auto 也不起作用
without-late-tools = te 会提前一步决定工具
without-last-request = 只有 te 仍保存着会话记录时，恢复的会话才能保持原有工具
without-records = 没有 te_recall，compact_at=auto 也不起作用
without-compact-region = compact_at=auto 不起作用
without-compact-all = compact_at 设为数字时需要 compactRegion
without-stock-compaction = 上下文压缩已关闭或被替换，compact_at=auto 不起作用
without-commands = 没有 /te 命令，通知会输出到 stderr
without-model-calls = 无法调用评判模型和提炼模型
without-model-info = 对必须思考的模型，te 自己的调用会失败
without-log-flush = 一轮最后的请求要到下次读取日志时才计入
without-log-path = 找不到 DSH 主目录之外的日志
without-stopping = 预算仍能停止一轮，但可能丢失该轮的提示词
without-retrying = 不会截断逐字重复的思考
without-tool-guard = 预算会计入其他插件的调用，但只能在下一步停止
without-profile = 无法识别 headless 运行，因此没有结束行，也不会等待空闲时段
without-launch-environment = 与仓库 .env 中取值相同的变量会被视为来自仓库
doctor-well = te { $version }：一切正常。
doctor-unwell = te { $version }：{ $problems } 个问题，{ $warnings } 个警告。
doctor-ok = 正常
doctor-problem = 问题
doctor-more = 另有 { $count } 个存在问题
doctor-more-remedy = 请在终端运行 `{ $te } doctor`，先修复排在前面的。
doctor-readable = 均可读取
doctor-settings-remedy = 请修正；文件位置见 `{ $te } config show`。
doctor-off = te 在这里已关闭
doctor-off-remedy = 请取消 TE_DISABLE，或运行 `{ $te } config unset enabled`。
doctor-valid = 有效
doctor-gone = { $path } 已不存在
doctor-gone-remedy = 无需处理：它的费用记录仍会保留。
doctor-future = 有会话的时间是 { $time }，晚于当前时间
doctor-future-remedy = 请检查系统时钟：日期和高峰价都以它为准。
doctor-locked-remedy = 可能正在首次读取日志，耗时较长。如果一直如此，请结束那个 te 进程。
doctor-upgrade = 请升级 te。
doctor-unwritable-remedy = 请腾出磁盘空间、给该目录写权限，或用 TE_HOME 指定其他目录。
doctor-damaged = { $path } 曾损坏
doctor-damaged-remedy = te 会重建它，或改用可用的副本。如果反复出现，请检查磁盘。
doctor-newer-remedy = 请升级 te。该文件不会被改动。
doctor-logs-remedy = 其余内容已计入。如果 DSH 比 te 新，请升级 te。
doctor-no-errors = 最近一周没有
doctor-errors = 最近一周有 { $count } 个，最常见的是“{ $commonest }”
doctor-errors-remedy = 出错时会话照常进行，只是没有用到 te。详见 { $path }。
doctor-name = { $name ->
        [effects] 效果
        [hook] 钩子
        [install] 安装
        [lacks] 缺少
        [offers] 支持
        [state] 状态
        [files] 文件
        [logs] 日志
        [settings] 设置
        [checkout] 目录
        [clock] 时钟
        [errors] 错误
       *[other] { $name }
    }
doctor-left-behind = 它以前属于另一个仓库 { $label }，该仓库的设置现在不生效
doctor-left-behind-remedy = 如果是同一个项目，请查看 `{ $te } config --repo { $key }` 并重新设置。
