#nullable enable
using System;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Net.Security;
using System.Threading;
using System.Threading.Tasks;

namespace Leadshot
{
    /// <summary>
    /// Posts with HttpWebRequest. Unity's HttpClientHandler does the same, but throws if it is given a
    /// certificate check. On .NET, HttpWebRequest would open a connection for every call.
    /// </summary>
    sealed class MonoHandler : HttpMessageHandler
    {
        readonly RemoteCertificateValidationCallback? trust;
        // Keeps these connections apart from any that passed another certificate check.
        readonly string group = Guid.NewGuid().ToString();
        ServicePoint? servicePoint;

        public MonoHandler(RemoteCertificateValidationCallback? trust)
        {
            this.trust = trust;
            // Mono would keep a host's old address for two minutes, and has only this global setting.
            ServicePointManager.DnsRefreshTimeout = 0;
        }

        /// <summary>Mono and IL2CPP give the version of the .NET Framework that they follow.</summary>
        public static bool IsNeeded => Environment.Version.Major == 4;

        protected override async Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken)
        {
            byte[] body = await request.Content.ReadAsByteArrayAsync();
            HttpWebRequest call = WebRequest.CreateHttp(request.RequestUri);
            (call.Method, call.ContentType, call.ContentLength) = ("POST", request.Content.Headers.ContentType.ToString(), body.Length);
            (call.AllowAutoRedirect, call.ConnectionGroupName, call.ServerCertificateValidationCallback) = (false, group, trust);
            foreach (var header in request.Headers) call.Headers[header.Key] = string.Join(",", header.Value);
            servicePoint = call.ServicePoint;
            (servicePoint.Expect100Continue, servicePoint.UseNagleAlgorithm) = (false, false);

            using CancellationTokenRegistration abort = cancellationToken.Register(call.Abort);
            using (Stream upload = await call.GetRequestStreamAsync()) await upload.WriteAsync(body, cancellationToken);
            using HttpWebResponse response = await ResponseTo(call);
            var content = new StreamContent(response.GetResponseStream());
            await content.LoadIntoBufferAsync(Connection.MaxResponseBytes);
            return new HttpResponseMessage(response.StatusCode) { Content = content };
        }

        protected override void Dispose(bool disposing)
        {
            if (disposing) servicePoint?.CloseConnectionGroup(group);
            base.Dispose(disposing);
        }

        // An error's status comes as an exception.
        static async Task<HttpWebResponse> ResponseTo(HttpWebRequest call)
        {
            try
            {
                return (HttpWebResponse)await call.GetResponseAsync();
            }
            catch (WebException error) when (error.Response is HttpWebResponse response)
            {
                return response;
            }
        }
    }
}
